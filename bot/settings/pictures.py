from bot.settings.section import Section


class PictureSettings(Section):
    hosts: tuple[str, ...] = ()
    """Hosts to fetch links from, besides the big picture sites."""
