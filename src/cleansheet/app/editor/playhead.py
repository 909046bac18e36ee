"""Where the editor is in the clip."""

import numpy as np

from cleansheet.app.editor.session import Session


class Playhead:
    """A frame and a loop range, which stay with their moments of the action if the timing is edited."""

    def __init__(self, session: Session) -> None:
        self.playing = False
        self._session, self._spare = session, 0.0
        self._moment = self.moment_of(1)  # Many files open with a T-pose.
        self._loop: tuple[float, float] | None = None

    @property
    def frame(self) -> int:
        return self.frame_of(self._moment)

    @property
    def time(self) -> float:
        """Seconds on the edited clip's clock."""
        return self.frame / self._session.edited.clip.fps

    @property
    def now(self) -> float:
        """Seconds on the source's clock."""
        return self.moment_of(self.frame)

    @property
    def loop(self) -> tuple[int, int]:
        """The first and last frames that are played."""
        if self._loop is None:
            return 0, len(self._session.edited.clip) - 1
        return self.frame_of(self._loop[0]), self.frame_of(self._loop[1])

    def frame_of(self, moment: float) -> int:
        """The frame that shows a time on the source's clock."""
        return int(np.abs(self._session.edited.source_times - moment).argmin())

    def moment_of(self, frame: float) -> float:
        """The inverse of `frame_of`. Beyond the clip its ends hold."""
        times = self._session.edited.source_times
        return round(float(times[min(max(round(frame), 0), len(times) - 1)]), 6)

    def seek(self, frame: float) -> None:
        self._moment, self.playing = self.moment_of(frame), False

    def set_loop(self, first: float, last: float) -> None:
        self._loop = self.moment_of(min(first, last)), self.moment_of(max(first, last))

    def advance(self, seconds: float) -> None:
        if self.playing:
            steps, self._spare = divmod(self._spare + seconds * self._session.edited.clip.fps, 1.0)
            (first, last), frame = self.loop, self.frame
            since = frame - first + steps if first <= frame <= last else 0
            self._moment = self.moment_of(first + since % (last - first + 1))
