from bot.settings.section import Folder, Section


class ClipartSettings(Section):
    folders: tuple[Folder, ...] = ()
    """Folders of your own art. File names become titles, which viewers see."""
    openclipart: bool = True
    """Whether to use Debian's openclipart-svg package, if it is installed."""
