from bot.art.show import show_art
from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.errors import RefusalError


@command(words="WORDS", cooldown=30)
async def photo(context: Context) -> Reply:
    """Show a stock photo of your words."""
    if not context.words:
        raise RefusalError("Add what the photo should show, such as a sunset.")
    if reply := await show_art(context, "photo"):
        return reply
    if not any("photo" in source.styles for source in context.services.art.sites.usable()):
        raise RefusalError("Photos come from the web, and no photo site is switched on here.")
    raise RefusalError("I have no photo of that to show. Try other words.")
