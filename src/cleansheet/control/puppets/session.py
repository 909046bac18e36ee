"""A puppet on the wall clock: slowed time, checkpoints and rewinding."""

from collections import deque
from collections.abc import Iterator

from cleansheet.control.puppets.limbs import TICK
from cleansheet.control.puppets.puppet import Inputs, Puppet
from cleansheet.errors import InputError
from cleansheet.motion.clip import Pose
from cleansheet.physics.simulation import DivergedError

_SNAPSHOT_TICKS = 25
_SNAPSHOTS = 60  # So the last half minute can be rewound.
_REWIND = 1.0  # s
_HOMING = 0.9  # The share of its place that a pointer keeps, each tick after it is let go.
_LONGEST_TAKE = 1200.0  # s


class Session:
    """Time waits at the start, and after going back, until the next input.

    A take that is left for the start, a checkpoint or a demo is set aside, and `bring_back` returns to it.
    """

    def __init__(self, puppet: Puppet, *, speed: float = 0.5) -> None:
        self.speed = speed
        """Simulated seconds for each real one."""
        self._start = puppet.copy()
        self._checkpoint: Puppet | None = None
        self._aside: list[Puppet] = []
        self._own = False  # Whether the user has had a hand in the present take.
        self._snapshots: deque[Puppet] = deque(maxlen=_SNAPSHOTS)
        self._demo: Iterator[Inputs] | None = None
        self.held: tuple[float, float] | None = None
        """Where the user holds the pointer."""
        self._resume(puppet)

    @property
    def can_bring_back(self) -> bool:
        return bool(self._aside)

    @property
    def last_played(self) -> Puppet:
        """The present take if it is the user's own, or else the last one that was set aside."""
        return self.puppet if self._own or not self._aside else self._aside[-1]

    @property
    def way_back(self) -> str:
        """The key that makes the pointer work again, if the present pose has switched it off for good."""
        figure = self.puppet.figure
        pose, start = figure.poses[self.puppet.pose_name], figure.poses[figure.start]
        if pose.then or pose.gains[:, 1:3].any() or not start.gains[:, 1:3].any():
            return ""
        return next((key for key, deeds in figure.keys.items() if figure.start in deeds), "")

    def point(self, pointer: tuple[float, float] | None) -> None:
        """With None the pointer is let go, and drifts back to the middle."""
        self.held = pointer
        if pointer is not None:
            self._take_over()

    def press(self, key: str) -> None:
        if key in self.puppet.figure.keys:
            self._keys.append(key)
            self._take_over()

    def show(self, demo: str) -> None:
        """Play recorded inputs from the start. Any input of the user's takes over from them."""
        self.restart()
        self._demo, self._running, self.notice = self.puppet.inputs(demo), True, f"Showing {demo}"

    def advance(self, seconds: float) -> None:
        """Let `seconds` of real time pass."""
        self._owed += seconds * self.speed * self._running
        while self._running and self._owed >= TICK - 1e-9:
            self._owed -= TICK
            self._tick()

    def pose(self) -> Pose:
        return self.puppet.pose(self._owed / TICK if self._running else 1.0)

    def mark(self) -> None:
        self._checkpoint, self.notice = self.puppet.copy(), f"Checkpoint at {self.puppet.time:.1f} s"

    def back(self) -> None:
        if self._checkpoint is None:
            self.notice = "There is no checkpoint. Enter sets one."
        else:
            self._leave_for(self._checkpoint)

    def rewind(self) -> None:
        wanted = self.puppet.time - _REWIND + TICK / 2
        while len(self._snapshots) > 1 and self._snapshots[-1].time > wanted:
            self._snapshots.pop()
        self._resume(self._snapshots.pop())

    def restart(self) -> None:
        self._leave_for(self._start)

    def bring_back(self) -> None:
        """Return to the take that was last set aside. The present one goes to the back of the queue."""
        if self._aside:
            self._leave_for(self._aside.pop(), first=True)
            self._own = True

    def _leave_for(self, saved: Puppet, *, first: bool = False) -> None:
        if self._own and self.puppet.time:
            self._aside.insert(0 if first else len(self._aside), self.puppet)
        self._snapshots.clear()  # They may be of another try.
        self._resume(saved)
        self._own = saved.time > 0.0

    def _resume(self, saved: Puppet) -> None:
        self.puppet, self.pointer = saved.copy(), (0.0, 0.0)
        self._snapshots.append(saved)
        self.held, self._keys = None, list[str]()
        self._demo = None
        self._owed, self._running, self.notice = 0.0, False, "Waiting for you"

    def _take_over(self) -> None:
        self._own = True
        if self._demo is not None or not self._running:
            self._demo, self._running, self.notice = None, True, ""

    def _tick(self) -> None:
        keys, self._keys = self._keys, []
        self.pointer = self.held or (_HOMING * self.pointer[0], _HOMING * self.pointer[1])
        if self._demo is not None:
            if (recorded := next(self._demo, None)) is None:
                self._demo, self._running, self.notice = None, False, "Waiting for you"
                return
            self.pointer, keys = recorded
        if self.puppet.time >= _LONGEST_TAKE:
            self._running, self.notice = False, "The take is full. Save it, and start again."
            return
        try:
            self.puppet.step(self.pointer, keys)
        except (InputError, DivergedError):
            self.rewind()
            self.notice = "The simulation diverged, and was rewound."
            return
        if round(self.puppet.time / TICK) % _SNAPSHOT_TICKS == 0:
            self._snapshots.append(self.puppet.copy())
