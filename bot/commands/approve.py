from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role
from bot.stage.approvals import numbered


@command(words="NUMBER", role=Role.MODERATOR, controls_stream=True)
async def approve(context: Context) -> Reply:
    """Let a held picture on stream."""
    stage = context.services.stage
    request = numbered(stage.held, context.words)
    stage.approve(request, context.message.viewer.name)
    return Reply(f"Approved number {request.number}.")
