"""Chat that belongs to no platform: a message in, a reply out."""
