from bot.settings.section import Section


class ModelSettings(Section):
    device: str = "auto"
    """Where the model runs."""
    workers: int = 1
    """How many worker processes run the model."""
    threads: int = 0
    """Threads for each worker. 0 chooses."""
