"""What a picture is of: a clip, who performs it, the ball and the goal."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError
from cleansheet.football.ball import RADIUS
from cleansheet.football.ball_mesh import ball_meshes
from cleansheet.football.goal import Goal
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.keeper.figure.character import can_wear_figure, figure
from cleansheet.motion.character import Character, Mesh, skin
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.props import ANCHOR
from cleansheet.motion.skeleton import Skeleton, checked
from cleansheet.render.mannequin import mannequin
from cleansheet.render.picture import Placed
from cleansheet.render.scenery import goal_meshes, grass
from cleansheet.render.stadium import crowds, stands

_OUTLINE_POINTS = 400  # Enough of a figure's vertices to frame it by.
_BALL_NEAR = 0.3  # A ball this close to the figure, as a share of its size, is kept in the picture.


@dataclass(frozen=True, eq=False)
class Actor:
    character: Character
    clip: Clip

    def placed(self, frame: int) -> list[Placed]:
        scales = None if self.clip.scales is None else self.clip.scales[frame]
        posed = skin(self.character, self.clip.pose(frame / self.clip.fps), scales=scales)
        return [(mesh, *shape) for mesh, shape in zip(self.character.meshes, posed, strict=True)]


@dataclass(frozen=True, eq=False)
class Scene:
    actors: tuple[Actor, ...]
    """The figure, then the ball if there is one. Their clips have the same frames."""
    goal: Goal | None

    @property
    def clip(self) -> Clip:
        return self.actors[0].clip

    def at(self, times: ArrayLike, *, fps: float) -> "Scene":
        """The scene whose frames are this one's at `times`."""
        actors = tuple(replace(actor, clip=retime(actor.clip, times, fps=fps)) for actor in self.actors)
        return replace(self, actors=actors)

    def placed(self, frame: int) -> list[Placed]:
        """The meshes that move."""
        return [mesh for actor in self.actors for mesh in actor.placed(frame)]

    def ground(self) -> tuple[Mesh, ...]:
        """Grass wherever the figure goes, and with a goal its markings, frame and net."""
        places = self.clip.world_positions()[..., ::2]
        lawn = grass(places.min(axis=(0, 1)), places.max(axis=(0, 1)))
        return lawn if self.goal is None else (*lawn, *goal_meshes(self.goal))

    @property
    def backdrop(self) -> tuple[Mesh, ...]:
        return () if self.goal is None else (*stands(), *crowds())

    def subjects(self, *, with_bar: bool = False) -> tuple[list[Floats], float]:
        """For each frame the points (n, 3) that a camera must see, and the figure's greatest size.

        `with_bar` keeps the crossbar in view while he is near it.
        """
        outlines = []
        for frame in range(len(self.clip)):
            points = np.concatenate([points for _, points, _ in self.actors[0].placed(frame)])
            ends = np.concatenate([points.argmin(axis=0), points.argmax(axis=0)])
            outlines.append(np.concatenate([points[ends], points[:: 1 + len(points) // _OUTLINE_POINTS]]))
        size = max(float(np.ptp(points, axis=0).max()) for points in outlines) or 1.0
        for frame, points in enumerate(outlines):
            extras = [points.mean(axis=0) * (1.0, 0.0, 1.0)]  # The ground below, to judge his height by.
            x, _, z = extras[0]
            if with_bar and self.goal is not None and abs(z) < size and abs(x) < self.goal.width:
                extras.append(np.array([x, self.goal.height, 0.0]))
            for ball in (actor.clip.translations[frame, 0] for actor in self.actors[1:]):
                if np.linalg.norm(points - ball, axis=1).min() < _BALL_NEAR * size:
                    extras += [ball - RADIUS, ball + RADIUS]
            outlines[frame] = np.concatenate([points, extras])
        return outlines, size


def dressed(skeleton: Skeleton, character: Character | None) -> Character:
    """With no `character`, a standard skeleton wears the built-in keeper and any other a mannequin."""
    if character is None or not any(len(mesh.faces) for mesh in character.meshes):
        character = figure(skeleton) if can_wear_figure(skeleton) else mannequin(skeleton)
    if len(character.skeleton) != len(skeleton):
        raise InputError("The clip is for another skeleton than the character's. Retarget it first.")
    return character


def stage(
    clip: Clip,
    *,
    character: Character | None = None,
    ball: ArrayLike | None = None,
    ball_rotations: ArrayLike | None = None,
    goal: Goal | None = None,
) -> Scene:
    actors = [Actor(dressed(clip.skeleton, character), clip)]
    if ball is not None:
        turns = quaternions.identity(len(clip)) if ball_rotations is None else ball_rotations
        turns = unit(checked("ball_rotations", turns, (len(clip), 4)))
        if not turns.any(axis=1).all():
            raise InputError("ball_rotations must be quaternions, and one of them is all zeros.")
        path = checked("ball", ball, (len(clip), 3))
        actors.append(
            Actor(
                Character(ANCHOR, ball_meshes()), Clip.from_root(ANCHOR, path, turns[:, None], fps=clip.fps)
            )
        )
    return Scene(tuple(actors), goal)
