"""The goal, the ball and shots."""

from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot

__all__ = ["Goal", "Shot"]
