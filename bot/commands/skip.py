from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role
from bot.errors import RefusalError


@command(role=Role.MODERATOR, controls_stream=True)
async def skip(context: Context) -> Reply:
    """Take the picture off the stream, and go on to the next."""
    if not context.services.stage.skip():
        raise RefusalError("Nothing is on stream.")
    return Reply("Skipped.")
