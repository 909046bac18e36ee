"""The penalty game: its rules in `session`, its picture in `view`, and the two joined in `run`."""
