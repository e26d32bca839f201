"""Worker processes that every command and platform shares."""
