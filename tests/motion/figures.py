"""Whole characters: a skeleton in some convention, with extra bones, boxes for flesh, and props."""

from dataclasses import dataclass, field

import numpy as np
from motion.rigs import STANDARD, build

from cleansheet.geometry import quaternions as q
from cleansheet.motion import Character, Mesh, Skeleton
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import fleshed

CORNERS = np.array(list(np.ndindex(2, 2, 2)))
QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
FACES = np.concatenate((QUADS[:, :3], QUADS[:, [0, 2, 3]]))
GIRTH = {"Hips": 0.12, "Spine": 0.12, "Spine1": 0.12, "Spine2": 0.13, "Head": 0.1}


@dataclass
class Figure:
    """Under construction, in the world: a T-pose that faces +Z."""

    names: list
    parents: list
    places: list
    roles: dict
    """The right answer: each role's joint."""
    boxes: dict = field(default_factory=dict)
    """For each mesh, its boxes as a joint and two corners."""

    @classmethod
    def of(cls, convention="mixamo", model=STANDARD):
        built = build(convention, model=model, odd_axes=False)
        skeleton, rest = built.skeleton, model.rest_transforms()[0]
        roles = {role: skeleton.index(name) for role, name in built.roles.items()}
        figure = cls(
            list(skeleton.names), skeleton.parents.tolist(), list(skeleton.rest_transforms()[0]), roles
        )
        tips = h.without_fingers(model).tips
        for index, role in enumerate(h.ROLES[: h.BODY]):
            if role in roles:
                end = rest[index] + tips[index] if tips[index].any() else rest[index + 1]
                girth = GIRTH.get(role, 0.02 if "Hand" in role or "Toe" in role else 0.05)
                low, high = np.minimum(rest[index], end), np.maximum(rest[index], end)
                spare = np.where(high - low < girth, girth, 0.0)
                figure.box(roles[role], np.maximum(low - spare, (-9, 0, -9)), high + spare)
        return figure

    def at(self, role):
        return self.places[self.roles[role]]

    def box(self, joint, low, high, mesh="Body"):
        self.boxes.setdefault(mesh, []).append((joint, np.minimum(low, high), np.maximum(low, high)))

    def joint(self, name, parent, place):
        self.names.append(name)
        self.parents.append(parent)
        self.places.append(np.array(place, float))
        return len(self.names) - 1

    def chain(self, name, role, start, step, count, *, mesh="Body"):
        """Joints that dangle from a role, each with flesh."""
        parent = self.roles[role]
        for link in range(count):
            place = self.at(role) + start + link * np.array(step)
            parent = self.joint(f"{name}{link}", parent, place)
            self.box(parent, place - 0.03, place + step + 0.03, mesh)

    def between(self, name, above, below):
        """A joint halfway along a bone, in the chain."""
        joint = self.joint(name, self.roles[above], (self.at(above) + self.at(below)) / 2)
        self.parents[self.roles[below]] = joint
        return joint

    def character(self, *, turn=(0, 0, 0, 1), size=1.0, random=None):
        """With `random`, the joints get any axes, and siblings any order."""
        order, waiting = [], [-1]
        while waiting:
            children = [joint for joint, parent in enumerate(self.parents) if parent == waiting[-1]]
            order.append(waiting.pop())
            waiting += children[::-1] if random is None else random.permutation(children).tolist()
        order = order[1:]
        new = {joint: index for index, joint in enumerate(order)} | {-1: -1}
        parents = [new[self.parents[joint]] for joint in order]
        places = np.vstack((size * q.rotate(turn, np.array(self.places)[order]), np.zeros(3)))
        axes = q.identity(len(order) + 1)
        if random is not None:
            axes[:-1] = q.from_rotvec(random.normal(size=(len(order), 3)))
        back = q.inverse(axes[parents])
        offsets, rotations = q.rotate(back, places[:-1] - places[parents]), q.multiply(back, axes[:-1])
        meshes = [
            Mesh(
                size * q.rotate(turn, np.vstack([np.where(CORNERS, high, low) for _, low, high in boxes])),
                np.vstack([FACES + 8 * index for index in range(len(boxes))]),
                np.repeat([new[joint] for joint, _, _ in boxes], 8)[:, None],
                np.ones((8 * len(boxes), 1)),
                name=name,
            )
            for name, boxes in self.boxes.items()
        ]
        skeleton = Skeleton([self.names[joint] for joint in order], parents, offsets, rotations=rotations)
        return fleshed(Character(skeleton, meshes, name="hero"))

    def right_roles(self):
        return {role: self.names[joint] for role, joint in self.roles.items()}

    def name_sides_from_the_front(self):
        for role in self.roles:
            if role.startswith("Left"):
                left, right = self.roles[role], self.roles[role.replace("Left", "Right")]
                self.names[left], self.names[right] = self.names[right], self.names[left]

    def forget_names(self, random):
        self.names = [f"Bone.{number:03}" for number in random.permutation(len(self.names))]
