"""The other players, as a game tells him of them."""

from collections.abc import Iterable
from dataclasses import dataclass

from cleansheet.errors import InputError
from cleansheet.football.shot import three_numbers
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.players import MOST_PLAYERS


@dataclass(frozen=True)
class Player:
    """In the game's space. A ball that a player has is no shot, and a loose one nearer to him is left."""

    position: Vec
    velocity: Vec = ZERO
    opponent: bool = True
    has_ball: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", three_numbers("player's position", self.position))
        object.__setattr__(self, "velocity", three_numbers("player's velocity", self.velocity))


def write_players(given: Input, players: Iterable[Player], may_handle: bool) -> None:
    listed = list(players) if isinstance(players, Iterable) else [players]
    if len(listed) > MOST_PLAYERS or not all(isinstance(player, Player) for player in listed):
        raise InputError(
            f"players must be a list of up to {MOST_PLAYERS} such as Player((5, 0, 12)), not {players!r}."
        )
    rows = [(one.position, one.velocity, bool(one.opponent), bool(one.has_ball)) for one in listed]
    given.player_count, given.may_handle = len(rows), bool(may_handle)
    given.players[: len(rows)] = rows  # type: ignore[index]
