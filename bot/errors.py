"""The two kinds of failure that the bot explains in its own words."""


class RefusalError(Exception):
    """A request that is not carried out. The text is a sentence for chat, and never quotes the viewer."""


class SetupError(Exception):
    """Something that the streamer must mend. The text names the cause and the mend."""
