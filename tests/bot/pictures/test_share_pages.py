import pytest
from yarl import URL

from bot.pictures.hosts import PICTURE_HOSTS, may_contact
from bot.pictures.share_pages import advertised_picture, direct_link


@pytest.mark.parametrize(
    ("shared_link", "picture"),
    [
        ("imgur.com/aB3dE9z", "i.imgur.com/aB3dE9z.png"),
        ("i.imgur.com/aB3dE9z.gifv", "i.imgur.com/aB3dE9z.gif"),
        ("www.giphy.com/gifs/happy-cat-Ab12/?utm=x", "media0.giphy.com/media/Ab12/giphy.webp"),
        ("7tv.app/emotes/01F6", "cdn.7tv.app/emote/01F6/4x.webp"),
        ("betterttv.com/emotes/5f1b", "cdn.betterttv.net/emote/5f1b/3x.webp"),
        ("www.frankerfacez.com/emoticon/28-Name", "cdn.frankerfacez.com/emote/28/4"),
        ("imgur.com/gallery/cat-aB3dE9z", "imgur.com/gallery/cat-aB3dE9z"),
        ("tenor.com/view/cat-gif-1", "tenor.com/view/cat-gif-1"),
    ],
)
def test_a_shared_link_leads_to_an_allowed_picture_or_page(shared_link, picture):
    found = direct_link(URL(f"https://{shared_link}"))
    assert str(found) == f"https://{picture}"
    assert may_contact(found, PICTURE_HOSTS, ())


@pytest.mark.parametrize(
    ("page", "picture"),
    [
        (b"<META content='a.png' PROPERTY='og:image'/>", "a.png"),
        (b'<meta name="twitter:image" content="b"><meta property="og:image" content="a">', "a"),
        (b'<meta property="og:image" content=""><meta name=twitter:image content=b>', "b"),
        (b'<meta name="x content=1><meta\nproperty="og:image" content="a"><meta property="og:image" content="b">', "a"),
        (b'\xff<meta property="og:image:width" content="300"><img src="a">', None),
    ],
)
def test_a_page_offers_its_first_preview_picture(page, picture):
    assert advertised_picture(page) == picture
