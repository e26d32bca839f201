"""A module a question that can be asked of a picture, with its thresholds."""
