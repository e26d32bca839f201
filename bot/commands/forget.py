from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.chat.sentences import listed
from bot.chat.viewer import Role
from bot.taught.names import name_in

_MOST_LISTED = 10


@command(words="[NAME]", role=Role.MODERATOR)
async def forget(context: Context) -> Reply:
    """Forget something that was taught here, and delete its pictures. With no name, list what was taught."""
    taught, room = context.services.taught, context.message.place.room
    if name := name_in(context.words):
        return Reply(f"I have forgotten {(await taught.forget(room, name)).name}.")
    names = [thing.name for thing in taught.things() if thing.room == room]
    if not names:
        return Reply("Nothing has been taught here.")
    rest = [f"{len(names) - _MOST_LISTED} more"] if names[_MOST_LISTED:] else []
    return Reply(f"Here I was taught {listed(names[:_MOST_LISTED] + rest)}. Use !forget NAME.")
