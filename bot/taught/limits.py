"""How many pictures may be taught. Anybody can invite the bot to a server of their own, and is a moderator there."""

from collections.abc import Collection

from bot.chat.viewer import STREAM_ROOM
from bot.errors import RefusalError
from bot.taught.lesson import Lesson

MOST_OF_A_THING = 20
MOST_ON_STREAM = 3000
MOST_IN_A_SERVER = 200
MOST_IN_ALL_SERVERS = 3000


def check_space(lessons: Collection[Lesson], room: str, name: str) -> None:
    here = [lesson for lesson in lessons if lesson.room == room]
    if sum(lesson.is_of(name) for lesson in here) >= MOST_OF_A_THING:
        raise RefusalError(f"I keep {MOST_OF_A_THING} pictures of {name} at most. To start anew, use !forget first.")
    most = MOST_ON_STREAM if room == STREAM_ROOM else MOST_IN_A_SERVER
    if len(here) >= most:
        raise RefusalError(f"I keep {most:,} taught pictures here at most. Use !forget to make room.")
    if room != STREAM_ROOM and sum(lesson.room != STREAM_ROOM for lesson in lessons) >= MOST_IN_ALL_SERVERS:
        raise RefusalError("I have no room left for what servers teach me. The bot's owner can make some.")
