from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role
from bot.errors import RefusalError


@command(words="NAME", role=Role.MODERATOR, controls_stream=True)
async def unblock(context: Context) -> Reply:
    """Answer a blocked viewer again."""
    services = context.services
    name = context.words.removeprefix("@").casefold()
    viewers = [viewer for viewer in services.blocks.all() if viewer.name.casefold() == name]
    if not viewers:
        raise RefusalError("Add the name of a blocked viewer. The dashboard lists them.")
    for viewer in viewers:
        await services.blocks.unblock(viewer.id)
    return Reply(f"Unblocked {services.stage.name_of(viewers[0]) or 'that viewer'}.")
