"""What an instructor runs on the course itself: new, stubs and check-solutions."""
