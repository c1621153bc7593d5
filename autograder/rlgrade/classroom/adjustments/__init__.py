"""The instructor's late policy, extensions, regrades and set scores, from a small TOML file."""
