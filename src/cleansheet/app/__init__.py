"""The penalty game in the browser."""
