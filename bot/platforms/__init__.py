"""Connections to the places where viewers chat."""
