"""What is on stream, and what waits to be."""
