"""What tests are written with (see `rlgrade.testing`), and how the grader finds and runs them."""
