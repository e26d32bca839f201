"""A strict stand-in for Twitch on loopback, which the real twitchio talks to."""

from tests.fakes.twitch.server import FakeTwitch

__all__ = ["FakeTwitch"]
