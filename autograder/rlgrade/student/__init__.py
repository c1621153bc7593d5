"""What students run on their own work: the public check, its watch mode, packing, and the same in a notebook."""
