"""What !clipart and !photo share: from a viewer's words to the stream and a reply."""

from functools import partial

from bot.art.piece import Wish
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.stage.act import Act
from models.label import Label
from models.tasks.style import Style

_LINKS: dict[str | None, str] = {"pexels": " https://www.pexels.com"}  # its terms ask for one


async def show_art(context: Context, style: Style) -> Reply | None:
    """None if there is no picture. The reply never holds the viewer's words."""
    art, stage, message = context.services.art, context.services.stage, context.message
    place = message.place
    if place.on_stream:
        stage.check_room(message.viewer)  # so that a raid does not draw hundreds of pictures for a full queue
    wish = Wish(context.words, style, place.open_sources, unreviewed=stage.can_hold or not place.on_stream)
    if (choice := await art.choose(wish)) is None:
        return None
    piece, held = choice.piece, place.on_stream and art.rules.needs_review(choice.piece)
    remember = partial(art.review, [piece.id]) if held else None
    act = Act(message, choice.picture, piece.title, piece.credit, held, piece.source, on_verdict=remember)
    outcome = stage.submit(act) if place.on_stream else None
    notice = stage.notice(message)
    await art.rotation.save()
    if held:  # a stranger wrote its title too, and whoever gets this reply might show it
        return Reply(f"I found one on the web.{notice}", style=style, outcome=outcome)
    opening = "Here you go" if choice.score == 1 else "The closest that I have"
    return Reply(
        f"{opening}: {piece.title} ({piece.credit}).{_LINKS.get(piece.source, '')}",
        labels=(Label(piece.title, choice.score),),
        style=style,
        picture=choice.picture,
        alt_text=piece.title,
        credit=piece.credit,
        outcome=outcome,
    )
