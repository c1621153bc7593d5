"""What an output folder remembers from one run to the next: the students, their work, and the scores last given."""
