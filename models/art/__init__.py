"""The art that installs with the package: what the bot shows, and what training indexes."""
