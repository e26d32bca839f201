from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role


@command(role=Role.MODERATOR, controls_stream=True)
async def clear(context: Context) -> Reply:
    """Empty the screen and the queue."""
    context.services.stage.clear()
    return Reply("The screen and the queue are empty.")
