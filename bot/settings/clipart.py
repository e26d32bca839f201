from bot.settings.section import Folder, Section


class ClipartSettings(Section):
    folders: tuple[Folder, ...] = ()
    """Folders of your own art."""
