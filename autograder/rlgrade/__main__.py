from rlgrade.cli.main import main

raise SystemExit(main())
