"""The mistakes in the shared parts. An assignment lists these modules in its own mistakes.py."""
