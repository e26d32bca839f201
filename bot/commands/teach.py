from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.viewer import Role
from bot.taught.names import name_in

_ENOUGH = 3


@command(words="NAME", takes_picture=True, role=Role.MODERATOR)
async def teach(context: Context) -> Reply:
    """Teach me a mascot, a pet or a logo, for !classify and !logo. Repeat it with more pictures."""
    taught, name = context.services.taught, name_in(context.words)
    taught.check_name(name)
    thing = await taught.teach(context.message.place.room, name, await context.picture())
    pictures = "1 picture" if thing.pictures == 1 else f"{thing.pictures} pictures"
    advice = " A few different ones make me surer." if thing.pictures < _ENOUGH else ""
    return Reply(f"I now know {thing.name}, from {pictures}.{advice}")
