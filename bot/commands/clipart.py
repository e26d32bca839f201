from bot.art.show import show_art
from bot.chat.command import command
from bot.chat.context import Context, Services
from bot.chat.message import Reply


def _titles(services: Services, typed: str) -> list[str]:
    return services.art.suggest(typed)


@command(
    words="[WORDS]",
    cooldown=30,
    suggest=_titles,
    indexing=lambda services: services.art.indexing,
    needs_model=lambda services, words: not services.art.has_keyword(words),
)
async def clipart(context: Context) -> Reply:
    """Show clip art of your words, or a surprise if you give none."""
    return await show_art(context, "clip art") or Reply.refusal("I have no picture of that. Try other words.")
