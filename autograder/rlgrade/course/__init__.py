"""The course on disk: its settings, its files, its solutions and the stubs made from them."""
