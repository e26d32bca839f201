from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role


@command(role=Role.MODERATOR, controls_stream=True)
async def resume(context: Context) -> Reply:
    """Show pictures again after a pause or a panic."""
    context.services.stage.resume()
    return Reply("Pictures are back on.")
