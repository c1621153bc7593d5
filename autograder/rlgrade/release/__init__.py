"""Makes what an instructor hands out or uploads. `hosted` is the part that later runs inside a bundle."""
