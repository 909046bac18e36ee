"""The motion editor's page."""
