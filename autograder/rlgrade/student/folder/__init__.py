"""Keeps a student's folder up to date with the releases.

install.py runs this from the wheel before anything is installed, so it needs only the standard library.
"""
