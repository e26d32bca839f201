"""The names that may be taught. The bot will say them in chat and write them on cards."""

from bot.chat.word_filter import WordFilter
from bot.errors import RefusalError

LONGEST_NAME = 40


def name_in(words: str) -> str:
    """Without the quotes that people put around a name of several words."""
    quoted = words[:1] in ("'", '"') and words.endswith(words[0])
    return words[1:-1].strip() if quoted else words


def check_name(name: str, words: WordFilter) -> None:
    if not name:
        raise RefusalError("Tell me its name too: !teach NAME, with a picture.")
    if len(name) > LONGEST_NAME:
        raise RefusalError(f"That name is too long. Keep it to {LONGEST_NAME} characters.")
    if not words.allows(name):
        raise RefusalError("I can't use that name: it does not pass the word filter.")
