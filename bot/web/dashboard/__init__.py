"""The routes behind the dashboard's page."""
