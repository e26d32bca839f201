"""A file a folder of `models/trained`, each with `make` and `evaluate`. See `training.recipe`."""
