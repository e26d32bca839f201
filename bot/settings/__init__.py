"""What a streamer can set in config.toml."""
