"""Cards: the pictures that answer the vision commands. They are drawn in a light process."""
