"""The dashboard, the overlay and the API."""
