"""What is drawn over the game to show how the keeper works."""

from collections.abc import Collection

import numpy as np
import viser

from cleansheet.app.actor import Actor, Color
from cleansheet.app.game.take import Moment
from cleansheet.app.stage import polyline
from cleansheet.football.goal import Goal
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import rod, sphere
from cleansheet.keeper.build import Build
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.warp_engine import BentSave
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character, Material
from cleansheet.motion.clip import Pose
from cleansheet.motion.props import rigid_mesh
from cleansheet.render.zone_map import Legend, zone_image
from cleansheet.runtime.warp.dive import value
from cleansheet.synthesis import facing
from cleansheet.synthesis.standard import pose_rotations

OVERLAYS = {
    "Zones": "Which save the warp engine makes for each part of the goal. Hatched: only one hand reaches.",
    "Reference clip": "The save as it was before the warp engine bent it.",
    "Curves": "The path of his centre of mass, before and after the edit.",
    "Colliders": "What the ball can hit.",
    "IK targets": "Where each hand is being sent.",
    "Centre of mass": "With a plumb line to the ground.",
    "Ground forces": "Under each foot, on the physics engine. A metre is 1000 N.",
    "Controller": "The state or controller in charge.",
}

_BEFORE, _AFTER, _CAPSULES = (120, 200, 255), (255, 214, 64), (255, 255, 255)
_TARGETS, _CENTRE, _FORCES = (255, 80, 200), (255, 255, 255), (255, 90, 60)
_NEWTONS = 1000.0  # to the metre
_CURVE_STEP = 0.04  # s


class Overlays:
    """For one keeper. Each is built when it is first switched on."""

    def __init__(self, server: viser.ViserServer, keeper: Keeper, goal: Goal) -> None:
        self._server, self._keeper, self._goal = server, keeper, goal
        self._actors: dict[str, Actor] = {}
        self._zones: tuple[viser.ImageHandle, Legend] | None = None
        self._drawn: BentSave | None = None
        scene, nothing = server.scene, np.zeros((1, 2, 3))
        self._before, self._after, self._plumb, self._forces = (
            scene.add_line_segments(f"/xray/{name}", nothing, color, thickness=width, visible=False)
            for name, color, width in (
                ("before", _BEFORE, 0.025),
                ("after", _AFTER, 0.025),
                ("plumb", _CENTRE, 0.012),
                ("forces", _FORCES, 0.045),
            )
        )
        self._centre, *self._targets = (
            scene.add_icosphere(
                f"/xray/{name}", 0.05, color, subdivisions=2, cast_shadow=False, visible=False
            )
            for name, color in (("centre", _CENTRE), ("left", _TARGETS), ("right", _TARGETS))
        )

    def remove(self) -> None:
        for actor in self._actors.values():
            actor.remove()
        if self._zones:
            self._zones[0].remove()

    def show(self, moment: Moment, on: Collection[str], *, dive: BentSave | None) -> Legend:
        """Draw those that are `on`, and return their key. `dive` is the last shot's save."""
        pose, build = moment.frame.body, self._keeper.build
        legend = self._show_zones("Zones" in on)
        self._show_bodies(moment, on)
        self._show_curves(dive if "Curves" in on else None)
        targets = moment.hand_targets if "IK targets" in on else None
        for side, marker in enumerate(self._targets):
            marker.visible = targets is not None
            if targets is not None:
                marker.position = targets[side]
        self._centre.visible = self._plumb.visible = "Centre of mass" in on
        if self._centre.visible:
            self._centre.position = x, y, z = body.centre_of_mass(pose, build.masses)
            self._plumb.points = np.array([[(x, y, z), (x, 0.0, z)]], dtype=np.float32)
        forces = moment.ground_forces if "Ground forces" in on else None
        self._forces.visible = forces is not None
        if forces is not None:
            feet = 0.5 * (pose[list(h.FOOT), 4:] + pose[list(h.TOE), 4:])
            self._forces.points = np.stack([feet, feet + forces / _NEWTONS], axis=1).astype(np.float32)

        warps = self._keeper.engine != "physics"
        unused = "" if warps else " (warp engine only)"
        keys = {
            "Reference clip": [(f"reference clip{unused}", _BEFORE)],
            "Curves": [(f"path before the edit{unused}", _BEFORE), (f"path after it{unused}", _AFTER)],
            "IK targets": [("hand targets", _TARGETS)],
            "Centre of mass": [("centre of mass", _CENTRE)],
            "Ground forces": [("ground forces" + " (physics engine only)" * warps, _FORCES)],
        }
        return legend + [key for name, entries in keys.items() if name in on for key in entries]

    def _show_zones(self, shown: bool) -> Legend:
        if shown and self._zones is None:
            picture, legend = zone_image(coverage(self._keeper, self._goal))
            place = (0.0, 0.5 * self._goal.height, -0.3)
            image = self._server.scene.add_image(
                "/overlays/zones",
                picture,
                *self._goal.size,
                position=place,
                cast_shadow=False,
                receive_shadow=False,
            )
            self._zones = image, legend
        if self._zones:
            self._zones[0].visible = shown
        return self._zones[1] if shown and self._zones else []

    def _show_bodies(self, moment: Moment, on: Collection[str]) -> None:
        keeper, poses = self._keeper, {}
        if "Reference clip" in on:
            self._add_actor("reference", keeper.character, _BEFORE)
            if moment.dive:
                poses["reference"] = keeper.cast.pose(reference_body(moment.dive, moment.dive_time), 0.0)
        if "Colliders" in on:
            if "colliders" not in self._actors:
                self._add_actor("colliders", colliders(keeper.build), _CAPSULES)
            poses["colliders"] = _pose_of(moment.frame.body, keeper.build)
        for name, actor in self._actors.items():
            actor.visible = name in poses
            if name in poses:
                actor.pose(poses[name])

    def _add_actor(self, name: str, character: Character, color: Color) -> None:
        if name not in self._actors:
            parent = "xray" if name == "colliders" else "overlays"
            self._actors[name] = Actor(self._server, f"/{parent}/{name}", character, ghost=color)

    def _show_curves(self, dive: BentSave | None) -> None:
        self._before.visible = self._after.visible = dive is not None
        if dive and not (self._drawn and dive.is_like(self._drawn)):
            self._drawn = dive
            self._before.points, self._after.points = (
                polyline(path) for path in centre_paths(dive, self._keeper.build)
            )


def rehearse(moment: Moment, build: Build) -> None:
    """Call the overlays' kernels, so that none is compiled when it is switched on."""
    body.centre_of_mass(moment.frame.body, build.masses)
    _pose_of(moment.frame.body, build)
    if moment.dive:
        reference_body(moment.dive, moment.dive_time)
        centre_paths(moment.dive, build)


def reference_body(dive: BentSave, time: float) -> Floats:
    """The unedited clip, at the point that the dive has reached at `time`."""
    pose, clip = np.empty((h.BODY, 7)), dive.move.clip
    body.sample(pose, clip.translations, clip.rotations, value(dive.edited.clock, time) * clip.fps)
    facing.move(pose, dive.place)
    return pose


def centre_paths(dive: BentSave, build: Build) -> tuple[Floats, Floats]:
    """The centre of mass through the whole save: in the reference, and as edited."""
    after = [
        body.centre_of_mass(pose, build.masses)
        for pose in dive.poses(np.arange(0.0, dive.edited.duration, _CURVE_STEP))
    ]
    before = [facing.to_world(dive.place, (x, y, z)) for x, y, z in dive.move.centres.tolist()]
    return np.array(before), np.array(after)


def colliders(build: Build) -> Character:
    """His capsules, skinned to the skeleton of `build`."""
    places, turns = build.skeleton.rest_transforms()
    shape, surfaces = build.shape, []
    for joint, ends, radius in zip(shape.joints, shape.ends, shape.radii, strict=True):
        start, end = places[joint] + quaternions.rotate(turns[joint], ends)
        surfaces += [rod(start, end, [(0, radius), (1, radius)], sides=12)]
        surfaces += [sphere(start, radius, sides=12), sphere(end, radius, sides=12)]
    mesh = rigid_mesh(surfaces, Material(), joints=np.repeat(shape.joints, 3).tolist())
    return Character(build.skeleton, (mesh,))


def _pose_of(pose: Floats, build: Build) -> Pose:
    translations = build.skeleton.offsets.copy()
    translations[h.HIPS] = pose[h.HIPS, 4:]
    return Pose(build.skeleton, translations, pose_rotations(pose))
