"""The instructor's check of the course itself: `rlgrade check-solutions`."""
