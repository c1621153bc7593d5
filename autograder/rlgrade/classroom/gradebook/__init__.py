"""Fills scores into the instructor's own Canvas gradebook or Moodle grading worksheet."""
