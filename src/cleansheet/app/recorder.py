"""Keeping what is played on a page, to be saved."""

from collections import deque

import numpy as np
import viser
from numpy.typing import NDArray

from cleansheet.app.inbox import Inbox
from cleansheet.formats import encode
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip, Pose


class Recorder:
    """Adds a button that saves every take as one GLB. Give it a pose `fps` times a second.

    A take runs from `margin` seconds before a `keep` to as long after the last, so a page left alone
    records nothing.
    """

    def __init__(
        self, gui: viser.GuiApi, inbox: Inbox, character: Character, *, name: str, fps: float, margin: float
    ) -> None:
        self._character, self._name, self._fps, self._margin = character, name, fps, round(margin * fps)
        self._ended: list[NDArray[np.float32]] = []
        self._frames: deque[NDArray[np.float32]] = deque()
        self._frames_left = 0
        button = gui.add_button("Save what was played (GLB)", hint="One animation for each take")
        button.on_click(inbox.on_click(self._download))

    def keep(self) -> None:
        """Something worth keeping is happening."""
        self._frames_left = self._margin

    def add(self, pose: Pose) -> None:
        self._frames.append(np.concatenate((pose.translations, pose.rotations), axis=1, dtype=np.float32))
        if self._frames_left == 1:
            self.cut()
        elif self._frames_left:
            self._frames_left -= 1
        elif len(self._frames) > self._margin:
            self._frames.popleft()

    def cut(self) -> None:
        """The next pose does not follow from the last."""
        if self._frames_left and self._frames:
            self._ended.append(np.array(self._frames))
        self._frames, self._frames_left = deque(), 0

    def takes(self) -> list[Clip]:
        """If nothing was kept, the last few seconds."""
        takes = list(self._ended)
        if self._frames and (self._frames_left or not takes):
            takes.append(np.array(self._frames))
        return [
            Clip(self._character.skeleton, take[..., :3], take[..., 3:], fps=self._fps, name=f"Take {number}")
            for number, take in enumerate((take.astype(np.float64) for take in takes), 1)
        ]

    def _download(self, client: viser.ClientHandle) -> None:
        data = encode(self.takes(), ".glb", character=self._character)
        client.send_file_download(f"{self._name}.glb", data, save_immediately=True)
