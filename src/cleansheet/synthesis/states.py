"""A state machine over motions: which plays now, and what makes it give way to which."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.skeleton import Skeleton
from cleansheet.synthesis.player import Motion, Player

State = Callable[[Floats], Motion]
"""Starts a state's motion from the body as it is now."""


@dataclass(frozen=True)
class Transition:
    """A way from the state `source` (None for any other) to `target`, taken once all its conditions hold."""

    source: str | None
    target: str
    _: KW_ONLY
    trigger: str | None = None
    """Wait for this trigger. One that is fired too soon is kept until it is used."""
    exit_time: float | None = None
    """Wait until this share of the source has played."""
    when: Callable[[], bool] | None = None
    half_life: float = 0.1
    """Of the difference between the two motions, in seconds."""

    def __post_init__(self) -> None:
        require_number("half_life", self.half_life, low=1e-3)
        if self.exit_time is not None:
            require_number("exit_time", self.exit_time, low=0.0)


class States:
    """Each frame: read the triggers, take the first transition that is open, and have `player` pose."""

    def __init__(
        self,
        standard: Skeleton,
        states: Mapping[str, State],
        transitions: Sequence[Transition],
        *,
        start: tuple[str, Motion],
        lock_feet: bool = True,
    ) -> None:
        self.state, motion = start
        for name in (self.state, *(end for way in transitions for end in (way.source, way.target))):
            if name is not None and name not in states:
                raise InputError(f"There is no state {name!r}. The states are {', '.join(states)}.")
        self.player = Player(standard, motion, lock_feet=lock_feet)
        self._states = states
        self._ways = {
            name: [
                way
                for way in transitions
                if way.source == name or (way.source is None and way.target != name)
            ]
            for name in states
        }
        self._triggers = {way.trigger for way in transitions if way.trigger is not None}
        self._fired: set[str | None] = set()

    def fire(self, trigger: str) -> None:
        if trigger not in self._triggers:
            raise InputError(
                f"There is no trigger {trigger!r}. Use {', '.join(sorted(self._triggers)) or 'none'}."
            )
        self._fired.add(trigger)

    def advance(self, dt: float) -> None:
        motion = self.player.motion
        for way in self._ways[self.state]:
            if (
                (way.trigger is None or way.trigger in self._fired)
                and (way.exit_time is None or motion.time + dt > way.exit_time * motion.duration)
                and (way.when is None or way.when())
            ):
                self._fired.discard(way.trigger)
                self.player.play(self._states[way.target](self.player.pose), half_life=way.half_life)
                self.state = way.target
                break
        self.player.advance(dt)
