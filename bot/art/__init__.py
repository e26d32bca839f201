"""The pictures that the bot can show, and the search among them."""
