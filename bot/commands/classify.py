from functools import partial

from bot.cards.deliver import with_card
from bot.cards.labels import labels_card
from bot.cards.marked import marked_card
from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.classify.anything import anything
from bot.classify.character import asks_for_character, character
from bot.classify.choice import choice
from bot.classify.custom import custom
from bot.classify.digit import digit
from bot.classify.fashion import fashion
from bot.classify.taught import taught
from bot.classify.verdict import Mode, Verdict
from models.pictures.picture import Picture
from models.tasks.figures import figures_in
from models.tasks.style import style_of

# The first that answers wins. A streamer's model may bear a mode's other name, such as "clothes".
_MODES: tuple[Mode, ...] = (custom, character, digit, fashion, choice, taught)
_STYLES = {"photo": "It's a photo.", "clip art": "It's clip art."}


@command(
    words="[character | digit | fashion | THIS or THAT]",
    takes_picture=True,
    cooldown=10,
    indexing=lambda services: services.taught.relearning,
)
async def classify(context: Context) -> Reply:
    """Say what a picture shows, and whether it is a photo or clip art."""
    vision = context.services.vision
    picture = await context.picture(partial(figures_in, vision) if asks_for_character(context.words) else None)
    verdict = await _judge(context, picture)
    style = style_of(await vision.look(picture))
    reply = Reply(f"{verdict.line} {_STYLES[style]}", labels=tuple(verdict.labels), style=style)
    draw = partial(vision.workers.decode, labels_card, picture.data, verdict.heading, verdict.labels, _STYLES[style])
    if marked := bool(verdict.sightings):
        draw = partial(vision.workers.decode, marked_card, picture.data, verdict.heading, verdict.sightings)
    title = None if verdict.quotes_viewer else verdict.heading
    return await with_card(context, reply, title, draw, for_the_streamer_too=marked)


async def _judge(context: Context, picture: Picture) -> Verdict:
    for mode in _MODES:
        if verdict := await mode(context, picture):
            return verdict
    return await anything(context, picture)
