"""Makes and measures every trained file that the bot ships."""
