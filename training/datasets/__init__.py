"""Labelled pictures: reading them, splitting them and getting them."""
