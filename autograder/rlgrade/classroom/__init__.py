"""Grades a whole class: reads the download, runs the jobs, keeps the results and applies adjustments."""
