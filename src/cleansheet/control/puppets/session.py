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
    """Time waits at the start, and after going back, until the next input."""

    def __init__(self, puppet: Puppet, *, speed: float = 0.5) -> None:
        self.speed = speed
        """Simulated seconds for each real one."""
        self._start = self._checkpoint = puppet.copy()
        self._snapshots: deque[Puppet] = deque(maxlen=_SNAPSHOTS)
        self._demo: Iterator[Inputs] | None = None
        self.held: tuple[float, float] | None = None
        """Where the user holds the pointer."""
        self._resume(puppet)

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
        self._snapshots.clear()  # They may be of another try than the checkpoint's.
        self._resume(self._checkpoint)

    def rewind(self) -> None:
        wanted = self.puppet.time - _REWIND + TICK / 2
        while len(self._snapshots) > 1 and self._snapshots[-1].time > wanted:
            self._snapshots.pop()
        self._resume(self._snapshots.pop())

    def restart(self) -> None:
        self._snapshots.clear()
        self._resume(self._start)

    def _resume(self, saved: Puppet) -> None:
        self.puppet, self.pointer = saved.copy(), (0.0, 0.0)
        self._snapshots.append(saved)
        self.held, self._keys = None, list[str]()
        self._demo = None
        self._owed, self._running, self.notice = 0.0, False, "Waiting for you"

    def _take_over(self) -> None:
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
