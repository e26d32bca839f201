"""Viewers' pictures: finding and fetching them."""
