from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role


@command(role=Role.MODERATOR, controls_stream=True)
async def pause(context: Context) -> Reply:
    """Show no new pictures until a moderator resumes."""
    context.services.stage.pause()
    return Reply("Pictures are paused.")
