"""Grading inside a bundle, under Otter or on Gradescope."""
