"""From the link that a site's share button gives to the picture behind it."""

import re
from html.parser import HTMLParser

from yarl import URL

PAGE_BYTES = 1_000_000  # a page names its picture near the top

_DIRECT = {
    r"(?:m\.)?imgur\.com/(\w{5}|\w{7})": "https://i.imgur.com/{}.png",
    r"i\.imgur\.com/(\w+)\.(?:gifv|mp4)": "https://i.imgur.com/{}.gif",
    r"giphy\.com/(?:gifs|stickers|embed)/(?:[^/]*-)?(\w+)": "https://media0.giphy.com/media/{}/giphy.webp",
    r"7tv\.app/emotes/(\w+)": "https://cdn.7tv.app/emote/{}/4x.webp",
    r"betterttv\.com/emotes/(\w+)": "https://cdn.betterttv.net/emote/{}/3x.webp",
    r"frankerfacez\.com/emoticon/(\d+)[^/]*": "https://cdn.frankerfacez.com/emote/{}/4",
}
_META = re.compile(r"<meta\s[^<>]{1,4000}>", re.IGNORECASE)
_PICTURE_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")


def direct_link(url: URL) -> URL:
    """The picture's own address where it follows from the page's, which saves a request. Else `url` itself."""
    place = f"{url.raw_host}{url.raw_path}".removeprefix("www.").removesuffix("/")
    for page, picture in _DIRECT.items():
        if found := re.fullmatch(page, place, re.ASCII):
            return URL(picture.format(found[1]))
    return url


def advertised_picture(page: bytes) -> str | None:
    """The address, perhaps relative, that a page offers for link previews."""
    tags = _MetaTags()
    for tag in _META.findall(page.decode(errors="replace")):
        tags.feed(tag)
        tags.reset()  # an unclosed quote must not swallow the tags after it
    return next((tags.found[name] for name in _PICTURE_TAGS if name in tags.found), None)


class _MetaTags(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        name, content = values.get("property") or values.get("name"), values.get("content")
        if name and content:
            self.found.setdefault(name.lower(), content.strip())
