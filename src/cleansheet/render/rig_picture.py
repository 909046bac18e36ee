"""A picture of how a character was understood: his joints' roles, his colliders and a trial pose."""

import io
import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree
from cleansheet.motion.character import Character, skin
from cleansheet.motion.clip import Pose
from cleansheet.motion.fitting import fit_shape
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton
from cleansheet.motion.trial import trial_pose
from cleansheet.render.camera import still_or_following
from cleansheet.render.picture import picture
from cleansheet.render.scene import dressed
from cleansheet.render.sheet import caption

_WIDE, _NARROW = (1320, 640), (440, 480)  # pixels: the first row, and each of the three below it
_LINE = 22  # pixels
_MOST_LABELS = 56  # As many as fit beside him.
_MOST_LETTERS = 44  # of a label
_MARGIN = 0.05  # of his size
_PAPER, _INK = (18, 22, 28), (240, 242, 245)
_LEFT, _RIGHT, _CENTRE = (80, 170, 255), (255, 140, 50), (255, 235, 90)
_COLLIDER, _PALM = (60, 255, 140), (255, 60, 200)


class _View:
    """A picture of a pose, and a pen to draw over it."""

    def __init__(self, character: Character, pose: Pose, view: str, size: tuple[int, int]) -> None:
        placed = [(mesh, *shape) for mesh, shape in zip(character.meshes, skin(character, pose), strict=True)]
        points = np.concatenate([points for _, points, _ in placed])
        margin = _MARGIN * float(np.ptp(points, axis=0).max())
        (self._camera,), _ = still_or_following(
            [points], view, aspect=size[0] / size[1], margin=margin, slack=2.0
        )
        self.image = picture(placed, self._camera, size, samples=2)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def pixels(self, points: Floats) -> Floats:
        """(..., 2), across and down."""
        seen = (points - self._camera.eye) @ self._camera.projection(*self.image.size).T
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def dot(self, place: Floats, colour: tuple[int, int, int]) -> None:
        self.pen.circle(place.tolist(), 4, colour, _PAPER)

    def capsule(self, ends: Floats, radius: float) -> None:
        right, down, _ = self._camera.axes()
        along = ends[1] - ends[0]
        angles = np.arctan2(along @ down, along @ right) + np.linspace(-0.5, 0.5, 12) * np.pi
        cap = radius * (np.outer(np.cos(angles), right) + np.outer(np.sin(angles), down))
        outline = self.pixels(np.concatenate((ends[1] + cap, ends[0] - cap)))
        self.pen.polygon(outline.ravel().tolist(), (*_COLLIDER, 45), _COLLIDER)


def rig_picture(skeleton: Skeleton, own: Character | None, rig: Rig | None, notes: Sequence[str]) -> bytes:
    """A PNG. With no `rig`, it names his joints as he rests, for writing a roles file."""
    character = dressed(skeleton, own)
    # The font has only Latin letters.
    names = [name if name.isascii() else f"joint {index}" for index, name in enumerate(skeleton.names)]
    if rig is None:
        pose = Pose(skeleton, skeleton.offsets, skeleton.rotations)
        labels, below = dict(enumerate(names[:_MOST_LABELS])), []
    else:
        pose = rig.pose(rig.standard.offsets[h.HIPS], quaternions.identity(len(h.ROLES)))
        labels = {
            skeleton.index(name): f"{role} = {names[skeleton.index(name)]}"
            for role, name in rig.roles.items()
            if role in h.ROLES[: h.BODY]
        }
        trial = _View(character, trial_pose(rig), "three-quarter", _NARROW).image
        caption(trial, "A trial crouch")
        shape = fit_shape(own, rig) if own else standard_shape(rig.standard)
        below = [*(_colliders(character, rig, shape, pose, view) for view in ("front", "side")), trial]
    lines = [line for note in notes for line in textwrap.wrap(note, 150)]
    top = _WIDE[1] + (_NARROW[1] if below else 0)
    sheet = Image.new("RGB", (_WIDE[0], top + _LINE * (len(lines) + 1)), _PAPER)
    sheet.paste(_labelled(character, pose, labels, sided=rig is not None))
    for index, image in enumerate(below):
        sheet.paste(image, (index * _NARROW[0], _WIDE[1]))
    for index, line in enumerate(lines):
        ImageDraw.Draw(sheet).text(
            (12, top + _LINE * (index + 1)), line, _INK, ImageFont.load_default(16), anchor="lm"
        )
    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()


def _labelled(character: Character, pose: Pose, labels: dict[int, str], *, sided: bool) -> Image.Image:
    view, font = _View(character, pose, "front", _WIDE), ImageFont.load_default(15)
    tree = Tree(character.skeleton)
    body = {below for joint in labels for below in (joint, *tree.descendants(joint))}
    places, width = view.pixels(pose.world_positions()), _WIDE[0]
    for joint, parent in enumerate(tree.parents):
        if parent in body:
            view.pen.line(places[[parent, joint]].ravel().tolist(), (*_INK, 200), 2)
    across = sorted(labels, key=lambda joint: places[joint, 0])
    for column, edge in ((across[: len(across) // 2], 8), (across[len(across) // 2 :], width - 8)):
        for row, joint in enumerate(sorted(column, key=lambda joint: places[joint, 1])):
            text = " ".join(labels[joint].split())[:_MOST_LETTERS]
            colour = {"Left": _LEFT, "Righ": _RIGHT}.get(text[:4] if sided else "", _CENTRE)
            place, anchor = (edge, (row + 0.5) * _WIDE[1] / len(column)), "lm" if edge < width / 2 else "rm"
            box = np.add(view.pen.textbbox(place, text, font, anchor), (-4, -3, 4, 3)).tolist()
            view.pen.line([box[2 if edge < width / 2 else 0], place[1], *places[joint]], (*colour, 170))
            view.pen.rectangle(box, _PAPER)
            view.pen.text(place, text, colour, font, anchor)
            view.dot(places[joint], colour)
    return view.image


def _colliders(character: Character, rig: Rig, shape: Shape, pose: Pose, direction: str) -> Image.Image:
    view = _View(character, pose, direction, _NARROW)
    rest = rig.standard.rest_transforms()[0]
    for joint, ends, radius in zip(shape.joints, shape.ends, shape.radii, strict=True):
        view.capsule(rest[joint] + ends, radius)
    for place in view.pixels(rest[list(h.HAND)] + shape.palms):
        view.dot(place, _PALM)
    caption(view.image, "Colliders and palms" if direction == "front" else "From his left")
    return view.image
