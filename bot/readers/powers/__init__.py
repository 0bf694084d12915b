"""Reading a creature's powers from their phrases."""
