"""What the bot keeps in its home folder."""
