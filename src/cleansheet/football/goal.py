"""The goal: its frame, its net and the places that go with it."""

from dataclasses import dataclass
from functools import cached_property

from cleansheet.errors import require_number
from cleansheet.football.ball import RADIUS
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.sweeps import Ends
from cleansheet.geometry.vec import Vec

GoalSize = tuple[float, float]

POST_RADIUS = 0.06  # m: the thickest posts and bar that the Laws of the Game allow.
LINE_BACK = -2.0 * POST_RADIUS  # m: the line is as deep as the posts, from z = 0 back to here.
NET_DEPTH = 2.0  # m from z = 0 to the back of the net, as in a stadium's box goal.
RANGES = {"width": (1.0, 20.0), "height": (0.5, 10.0), "penalty_spot": (2.0, 50.0), "area": (0.0, 100.0)}  # m


@dataclass(frozen=True)
class Goal:
    """A goal `width` by `height` metres inside the frame, centred on the origin and facing +Z."""

    width: float = 7.32
    height: float = 2.44
    penalty_spot: float = 11.0
    """Metres from the goal line. In futsal it is 6."""
    area: float = 0.0
    """Metres that the keeper's area goes from the line, and from each post. At 0 it is 1.5 times the spot's,
    or for a spot of up to 6 m the same, with round corners, as in futsal.
    """

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            number = require_number(
                f"The goal's {name.replace('_', ' ')}", getattr(self, name), low=low, high=high
            )
            object.__setattr__(self, name, number)

    @property
    def size(self) -> GoalSize:
        """Width and height, as kernels take them."""
        return self.width, self.height

    @property
    def penalty_ball(self) -> Vec:
        """The centre of a ball on the penalty spot."""
        return 0.0, RADIUS, self.penalty_spot

    @cached_property
    def frame(self) -> Floats:
        """The ends (3, 2, 3) of three capsules of `POST_RADIUS`: the post at -X, the post at +X, the bar."""
        return frozen(frame_ends(self.size))

    @cached_property
    def net(self) -> Floats:
        """The lowest and highest corners (2, 3) of a box whose sides, roof and back are the net."""
        left, right = self.frame[2]
        return frozen([(left[0], 0.0, -NET_DEPTH), right])

    def contains(self, x: float, y: float) -> bool:
        """Whether a ball whose centre reaches the line at (x, y) is on target."""
        return bool(abs(x) < 0.5 * self.width and 0.0 <= y < self.height)


@kernel
def frame_ends(size: GoalSize) -> tuple[Ends, Ends, Ends]:
    """`Goal.frame`, for use inside kernels."""
    x, y, z = 0.5 * size[0] + POST_RADIUS, size[1] + POST_RADIUS, -POST_RADIUS
    return ((-x, 0.0, z), (-x, y, z)), ((x, 0.0, z), (x, y, z)), ((-x, y, z), (x, y, z))
