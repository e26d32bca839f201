"""Twitch chat and channel points."""
