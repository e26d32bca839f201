"""Plain !classify."""

import asyncio
from dataclasses import replace

from bot.chat.context import Context
from bot.classify.digit import digit_verdict
from bot.classify.fashion import garment_verdict
from bot.classify.verdict import Verdict, guess, heading_of
from models.pictures.picture import Picture
from models.tasks.labels import Naming, name_picture
from models.tasks.spot import spot


async def anything(context: Context, picture: Picture) -> Verdict:
    vision = context.services.vision
    vector, spotted = await asyncio.gather(vision.look(picture), spot(vision, picture))
    naming = name_picture(vector)
    if spotted and not naming.person:
        return (digit_verdict if spotted.kind == "digit" else garment_verdict)(spotted.labels)
    return _verdict(naming)


async def instead(context: Context, picture: Picture) -> Verdict:
    """The answer of a mode whose labels must not be put on a person."""
    verdict = _verdict(name_picture(await context.services.vision.look(picture)))
    return replace(verdict, line=f"I don't do that when there may be a person in the picture. {verdict.line}")


def _verdict(naming: Naming) -> Verdict:
    if naming.person:
        return Verdict(f"That looks like {naming.phrases[0]}.", heading_of(naming.phrases[0]), naming.labels)
    return guess(naming.labels, naming.phrases)
