"""A stand-in for Discord on loopback, as strict as the service. `FakeDiscord` is in service.py."""
