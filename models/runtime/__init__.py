"""Where a graph runs: the CPU or a GPU."""
