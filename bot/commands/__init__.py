"""A file a command. Every file here is found at start-up."""
