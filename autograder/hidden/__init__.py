"""The hidden tests: one folder per assignment, and what they share. `pytest autograder/hidden` runs them."""
