"""The failure that `clipartbot-train` prints as one sentence."""


class TrainingError(Exception):
    """Training cannot go on. The text says why, and what to do."""
