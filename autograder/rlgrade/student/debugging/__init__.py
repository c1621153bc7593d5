"""Runs a public test's call again in the student's own process, under pdb."""
