from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role
from bot.errors import RefusalError


@command(words="NAME", role=Role.MODERATOR, controls_stream=True)
async def block(context: Context) -> Reply:
    """Ignore a viewer from now on, and take their pictures off the stream."""
    services = context.services
    viewer = services.blocks.named(context.words, context.message.place.platform)
    if viewer is None:
        raise RefusalError("Add the name of a viewer who has used one of my commands lately.")
    if viewer.role.at_least(Role.MODERATOR):
        raise RefusalError("Moderators and the streamer cannot be blocked.")
    await services.blocks.block(viewer)
    return Reply(f"Blocked {services.stage.name_of(viewer) or 'that viewer'}.")
