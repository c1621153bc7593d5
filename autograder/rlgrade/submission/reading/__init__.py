"""Turns one .py file or notebook into Python source, without running it."""
