"""A twitchio client whose every request carries one login's current token."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import aiohttp
import twitchio
from twitchio.authentication import OAuth

from bot.platforms.twitch.login import Login
from bot.platforms.twitch.timing import Timing
from bot.platforms.twitch.tokens import Tokens


@dataclass(frozen=True)
class Account:
    login: Login
    client: twitchio.Client


@asynccontextmanager
async def open_account(client_id: str, tokens: Tokens, timing: Timing) -> AsyncIterator[Account]:
    logging.getLogger("twitchio.client").addFilter(_is_news)
    # Not `total`, whose timer can swallow a cancellation that comes in the same moment.
    timeout = aiohttp.ClientTimeout(connect=timing.request, sock_read=timing.request)
    async with aiohttp.ClientSession(timeout=timeout) as plain:
        login = Login(OAuth(client_id=client_id, session=plain), tokens, timing)
        try:
            async with aiohttp.ClientSession(timeout=timeout, middlewares=[partial(_authorise, login)]) as authorised:
                # It is never started, so it opens no web server and no token file, and has nothing to close.
                yield Account(login, twitchio.Client(client_id=client_id, session=authorised))
        finally:
            await login.finish()


def _is_news(record: logging.LogRecord) -> bool:
    """Every new client would tell the streamer to install a web server that the bot has no use for."""
    return "StarletteAdapter" not in str(record.msg)


async def _authorise(
    login: Login, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    async def send() -> aiohttp.ClientResponse:
        request.headers["Authorization"] = f"Bearer {login.tokens.access}"
        return await handler(request)

    response = await send()
    if response.status != 401:
        return response
    response.close()
    await login.check()
    return await send()
