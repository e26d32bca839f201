"""Responses that are files: the pages, and pictures that the bot made."""

from pathlib import Path

from aiohttp import web

from models.pictures.font import font_path
from models.pictures.picture import Rendered

PAGES = Path(__file__).with_name("pages")


def page(name: str) -> web.FileResponse:
    return web.FileResponse(PAGES / name / "index.html")


async def font(_: web.Request) -> web.FileResponse:
    return web.FileResponse(font_path(), headers={"Content-Type": "font/ttf"})


def picture(rendered: Rendered | None) -> web.Response:
    if rendered is None:
        raise web.HTTPNotFound
    return web.Response(body=rendered.data, content_type=f"image/{rendered.format}")
