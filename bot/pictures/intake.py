"""The first step for every viewer's picture, whether it was uploaded, linked or read from a file."""

import asyncio
from dataclasses import replace

from bot.pictures.in_flight import BytesInFlight
from models.pictures.limits import check_size
from models.pictures.picture import Picture
from models.pictures.render import is_large_still, working_copy
from models.pool.workers import Workers


async def take_in(data: bytes, workers: Workers, in_flight: BytesInFlight) -> Picture:
    """Refuse what is past the limits, and shrink a large picture once for all the steps that follow."""
    check_size(len(data))
    with in_flight.share() as claim:
        claim(len(data))
        picture, large = await asyncio.gather(asyncio.to_thread(Picture.of, data), workers.decode(is_large_still, data))
        if not large:
            return picture
        async with in_flight.large_turn:
            return replace(picture, data=await workers.decode(working_copy, data))
