"""Telling from its motion alone what a clip is, and when and where a save meets the ball.

Clips here are on a standard skeleton, and start on the goal line facing the field. Lengths are those
of the built-in keeper, and are scaled for any other.
"""

from functools import cached_property

import numpy as np

from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.moves import flights
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip

_LATEST = 3.0  # s by which a save has met the ball
_DOWN, _LYING = 0.5, 0.33  # m, heights of the hips
_STILL = 0.3  # m that any joint strays in an idle
_TOGETHER = 0.36  # m between wrists that could have a ball between them
_HELD = 0.45  # s that they stay so after a catch
_DIVE = 1.05  # m to the side that a hand gets in any dive
_FACE_DOWN = -0.85  # the upward part of the way that his chest faces
_RUNS_OUT = 1.7  # m forward, beyond which a ball is claimed and not saved
_KICK = 1.5  # m/s forward of a foot that is off the ground


class Study:
    """The measurements of one clip."""

    def __init__(self, clip: Clip) -> None:
        self.clip, self.build = clip, Build.of(clip.skeleton)
        self.bodies = body.bodies_of(clip)
        self._joints = self.bodies[..., 4:] / self.build.size
        hands = self.bodies[:, list(h.HAND)]
        self._palms = hands[..., 4:] + quaternions.rotate(hands[..., :4], self.build.shape.palms)
        self._apart = np.linalg.norm(np.subtract(*self._joints[:, list(h.HAND)].swapaxes(0, 1)), axis=1)
        self._down = self._joints[:, h.HIPS, 1] < _DOWN
        self._lies = self._down & (self._joints[:, h.HIPS, 1] < _LYING)
        self._early = clip.times <= _LATEST

    @cached_property
    def flights(self) -> list[tuple[int, int]]:
        return flights(self.bodies, self.build, self.clip.fps)

    @property
    def stray(self) -> float:
        """The furthest that any joint gets from where it starts."""
        return float(np.linalg.norm(self._joints - self._joints[0], axis=-1).max())

    def verdict(self) -> tuple[str, float | str]:
        """A save's kind and its contact time, or else "idle", "get_up" or "skip" and the reason."""
        if self.clip.duration < 0.1:
            return "skip", "is a single pose"
        if self._down[0]:
            return (
                ("skip", "stays on the ground") if self._down[-1] else ("get_up", "gets up from the ground")
            )
        if self._apart[0] < _TOGETHER:
            return "skip", "starts with the ball in his hands, as a throw or a drop kick does"
        if self.stray < _STILL:
            spread = self._apart[0] > 1.3
            return ("skip", "is a reference pose") if spread else ("idle", "stands ready")
        frame = self._dive() if self._lies[self._early].any() else self._catch()
        if not frame:
            return "skip", self._what_else()
        if self._joints[frame, h.HIPS, 2] > _RUNS_OUT:
            return "skip", "runs out to meet the ball, too far for a save on the line"
        return self.kind_at(frame / self.clip.fps), frame / self.clip.fps

    def kind_at(self, time: float) -> str:
        """The kind of a save that meets the ball at `time`."""
        frame = self._frame(time)
        flying = any(
            first < frame < last and last - first > self._frames(0.2) for first, last in self.flights
        )
        if self._down[: frame + self._frames(1.0)].any() and abs(self.ball_at(time)[0]) > 0.5 * _DIVE:
            return "dive" if flying or self._joints[frame, h.HIPS, 1] > _DOWN else "collapse"
        height = self.ball_at(time)[1] / self.build.size
        return "jump" if height > (1.7 if flying else 2.2) else "scoop" if height < 0.5 else "catch"

    def ball_at(self, time: float) -> Vec:
        """Where a ball that he meets at `time` is: between his palms, or at the one that is further out."""
        frame = self._frame(time)
        palms = self._palms[frame]
        reach = np.linalg.norm(palms - self.bodies[frame, h.HIPS, 4:], axis=1)
        x, y, z = (
            palms.mean(axis=0) if self._apart[frame] < 2.0 * _TOGETHER else palms[reach.argmax()]
        ).tolist()
        return x, max(y, 0.11), z + 0.08

    def take_off(self, contact: float) -> float | None:
        """When he leaves the ground for a ball that he meets in the air at `contact`."""
        return next((a / self.clip.fps for a, b in self.flights if a < self._frame(contact) < b), None)

    def first_movement(self, contact: float) -> float:
        """When he has stopped waiting for the ball."""
        moved = np.linalg.norm(self._joints - self._joints[0], axis=-1).max(axis=1) > 0.06
        return max(min(int(moved.argmax()) / self.clip.fps - 0.12, contact - 0.2), 0.0)

    def _frame(self, time: float) -> int:
        return min(round(time * self.clip.fps), len(self.clip) - 1)

    def _frames(self, duration: float) -> int:
        return max(round(duration * self.clip.fps), 1)

    def _dive(self) -> int | None:
        """He goes down to one side, head and hands first and with his chest to the field."""
        down = min(int(self._down.argmax()) + self._frames(0.3), len(self.clip) - 1)
        side = np.sign(self._joints[down, h.HEAD, 0])
        reach = (side * self._joints[: down + 1, list(h.HAND), 0]).max(axis=1)
        hands = self._joints[: down + 1, list(h.HAND)] - self._joints[: down + 1, h.HIPS, None]
        stretch = np.linalg.norm(hands, axis=-1).max(axis=1) * (reach > max(0.6 * reach.max(), _DIVE))
        frame = int((stretch > 0.93 * stretch.max()).argmax())
        for first, last in self.flights:
            if (
                first < frame + self._frames(0.1)
                and last > down - self._frames(0.5)
                and last - first > self._frames(0.25)
            ):
                frame = first + round(0.45 * (last - first))
        head, hips = side * self._joints[frame, [h.HEAD, h.HIPS], 0]
        chest = quaternions.rotate(self.bodies[frame, h.CHEST, :4], vec.Z)
        sideways = reach[frame] > max(_DIVE, self._joints[frame, h.HEAD, 2])
        # One who is tripped also flies, but face down and with his arms flung apart.
        sprawls = chest[1] < _FACE_DOWN and self._apart[frame] > 2.0 * _TOGETHER
        return frame if sideways and head > hips + 0.15 and chest[2] > -0.2 and not sprawls else None

    def _catch(self) -> int | None:
        """A hand goes high over his head, or both come together in front of him and stay so."""
        height = self._joints[:, list(h.HAND), 1].max(axis=1) * self._early
        top = int(height.argmax())
        if not self._kicks(top) and height[top] > max(self._joints[top, h.HEAD, 1] + 0.2, 1.85):
            return int((height > height[top] - 0.04).argmax())
        ahead = self._joints[:, list(h.HAND), 2].min(axis=1) > self._joints[:, h.HIPS, 2] + 0.1
        together: Bools = (self._apart < _TOGETHER) & ahead
        for start, stop in contacts.runs(together):
            if self._early[start] and (stop == len(together) or stop - start > self._frames(_HELD)):
                # He gathers the ball from wherever his hands are furthest out.
                out = np.linalg.norm(
                    self._joints[:, list(h.HAND)].mean(axis=1) - self._joints[:, h.SPINE], axis=1
                )
                return start + int(out[start : start + self._frames(0.2)].argmax())
        return None

    def _kicks(self, frame: int | None = None) -> bool:
        """Whether a foot swings fast and high in front of him, at any time or around `frame`."""
        feet: Floats = self._joints[:, list(h.FOOT)] - self._joints[:, h.HIPS, None] * (1.0, 0.0, 1.0)
        fast = np.gradient(feet[..., 2], axis=0) * self.clip.fps > _KICK
        kicking = fast & (feet[..., 1] > 0.2) & (feet[..., 2] > 0.3)
        near = (
            slice(None)
            if frame is None
            else slice(max(frame - self._frames(0.2), 0), frame + self._frames(0.2))
        )
        return bool(kicking[near].any())

    def _what_else(self) -> str:
        if self._lies[self._early].any():
            return "goes to ground without reaching for a ball, as a tackle or a fall does"
        if np.linalg.norm(self._joints[-1, h.HIPS] - self._joints[0, h.HIPS]) > 1.0:
            return "is a step or a run with a kick, a turn or a change of pace"
        return "is a kick" if self._kicks() else "never reaches for a ball"
