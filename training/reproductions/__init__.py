"""A file an earlier project, each with `reproduce`. See `training.recipe`."""
