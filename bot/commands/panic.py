from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role


@command(role=Role.MODERATOR, controls_stream=True)
async def panic(context: Context) -> Reply:
    """Empty the screen, drop everything that waits, and pause."""
    context.services.stage.panic()
    return Reply("Everything is off the stream, and pictures are paused until a moderator resumes.")
