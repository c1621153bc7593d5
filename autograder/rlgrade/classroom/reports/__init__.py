"""Turns result records into what people and other programs read."""
