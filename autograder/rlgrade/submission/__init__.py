"""From the files that a student handed in to a program loaded in a worker."""
