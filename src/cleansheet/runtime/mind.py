"""What deciding remembers from tick to tick."""

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector
from cleansheet.runtime.intent import BLOCK, PERFORM, REFLEX, SAVE, SCRAMBLE, Intent
from cleansheet.runtime.players import Players
from cleansheet.synthesis.facing import Place

RECONSIDER = 0.1  # s between second thoughts while he steps
RESTLESS = 0.12  # m by which his spot must move before he does


class Mind(Record):
    intent: Intent
    version: int
    """Of the belief that he thought about last."""
    reconsider: float
    """When he thinks again, even with no new reading."""
    phase: int
    """The engine's, a tick ago."""
    watching: bool
    """Whether the ball is going nowhere near the goal, so that he only keeps his angle to it."""
    meeting: float
    """When the save that he makes, or waits to make, would meet the ball."""
    chase_ends: float
    post: int
    spot: Vector
    """For `ON_A_SPOT`, a point."""
    penalty_ends: float
    """Until then he keeps to the middle of his line."""
    told_to_dive: bool
    target: Vector
    """Of that dive, or of a ball that he is to send."""
    sending: bool
    errand: int
    """The technique by which he has been told to."""
    sent_at: float
    holding: bool
    players: Players
    may_come: bool
    """Whether he is free to leave his place for the ball."""
    coming: bool
    duelling: bool
    """Whether he is coming for a ball, and whether he is facing a dribbler."""
    committed: bool
    """Whether he is coming for a point that he expects to get to, and not only edging toward it."""
    next_look: float
    looked_at: int
    """When he next thinks about coming, and the version of the belief that he did for last."""
    rushing_until: float


@kernel
def resolve(intent: Intent, action: int, place: Place) -> None:
    """Make `action` at `place` the intent. Each new look at a save is news for the engine."""
    intent.version += action != intent.action or action in (SAVE, BLOCK, REFLEX, PERFORM, SCRAMBLE)
    intent.action = action
    vec.store(intent.place, place)
