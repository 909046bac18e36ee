"""Which joint of a skeleton plays each humanoid role: by names, and by shape where they say nothing."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.bone_names import (
    ATTACHMENT_WORDS,
    END_WORDS,
    FINGER_WORDS,
    HAND_WORDS,
    HIPS_WORDS,
    LIMB_WORDS,
    SPINE_WORDS,
    TWIST_WORDS,
    BoneName,
    parse_names,
)
from cleansheet.motion.branches import Tree
from cleansheet.motion.limb_shapes import limbs_by_shape, toes_ahead
from cleansheet.motion.skeleton import Skeleton

_LIMBS = tuple(side + part for part in ("Arm", "ForeArm", "UpLeg", "Leg") for side in h.SIDES)
REQUIRED = ("Hips", *_LIMBS)
"""The roles without which a skeleton is no humanoid. Any other is made up where it is missing."""

_RIGIFY_SPINE = {"": "Hips", "001": "Spine", "002": "Spine1", "003": "Spine2", "004": "Neck", "006": "Head"}

_KNUCKLES = 0.42  # forearms from the wrist, within which a joint called the hand is the knuckles
_BACKWARD = -0.025  # leg lengths by which both feet must point the wrong way to outweigh the names

_Found = dict[str, int]


def roles_of(skeleton: Skeleton) -> dict[str, str]:
    """Role to joint name: the skeleton's own `roles` if it has them, or else those that are found."""
    if skeleton.roles is None:
        return find_roles(skeleton)
    return _named(skeleton, _indices(skeleton, skeleton.roles))


def find_roles(skeleton: Skeleton, given: Mapping[str, str] | None = None) -> dict[str, str]:
    """Role to joint name. `given` roles are kept, and one given as "" is left without a joint."""
    fixed = _indices(skeleton, given or {})
    tree = Tree(skeleton)
    names = _without_controls(tree, parse_names(skeleton.names))
    found = _find(tree, names, fixed)
    if faces_backward(tree, found):  # Some artists name the sides as they see them, from the front.
        flipped = [name if name.side is None else replace(name, side=1 - name.side) for name in names]
        if not faces_backward(tree, other := _find(tree, flipped, fixed)) and set(REQUIRED) <= set(other):
            found = other
    return _named(skeleton, {role: joint for role, joint in found.items() if (given or {}).get(role) != ""})


def faces_backward(tree: Tree, found: Mapping[str, int]) -> bool:
    """Whether both feet point away from the front that the roles' left and right imply."""
    if not all(role in found for role in (*_LIMBS, "LeftFoot", "RightFoot")):
        return False
    arms, hips, knees = (
        tree.positions[[found[s + part] for s in h.SIDES]] for part in ("Arm", "UpLeg", "Leg")
    )
    up, left = unit(arms.mean(axis=0) - hips.mean(axis=0)), unit(hips[0] - hips[1])
    if (unit(hips - knees) @ up).min() < 0.7:
        return False  # He does not stand, so his feet may point anywhere.
    front, leg = np.cross(left, up), 2.0 * np.linalg.norm(hips[0] - knees[0])
    feet = (toes_ahead(tree, found[side + "Foot"], found.get(side + "ToeBase")) for side in h.SIDES)
    return all(foot @ front < _BACKWARD * leg for foot in feet)


def _without_controls(tree: Tree, names: list[BoneName]) -> list[BoneName]:
    """Where a joint that moves the mesh and one that does not are called alike, the name is the first's."""
    deforming = {name for name, radius in zip(names, tree.radii, strict=True) if radius}
    return [
        BoneName(None, ("control",), "") if name in deforming and not radius else name
        for name, radius in zip(names, tree.radii, strict=True)
    ]


def _find(tree: Tree, names: list[BoneName], fixed: _Found) -> _Found:
    found = _overlay(_limbs_by_name(tree, names), fixed)
    if not all(role in found for role in _LIMBS):
        found = _overlay(limbs_by_shape(tree), found)
    if all(role in found for role in _LIMBS):
        found = _overlay(_ends(tree, names, found), found)
        found = _overlay(_rigify_trunk(names) or _trunk(tree, names, found), found)
        found = _overlay(_fingers(tree, names, found), found)
    elif (hips := _first(names, HIPS_WORDS)) is not None:
        found = _overlay({"Hips": hips}, found)
    return found


def _indices(skeleton: Skeleton, roles: Mapping[str, str]) -> _Found:
    found: _Found = {}
    for role, name in roles.items():
        if role not in h.ROLES:
            raise InputError(
                f"There is no role {role!r}. Use {', '.join(h.ROLES[: h.BODY])}, "
                "or a finger's from LeftHandThumb1 to RightHandPinky3."
            )
        if name:
            alike = [other for other in skeleton.names if other.casefold() == name.casefold()]
            joint = skeleton.index(alike[0] if len(alike) == 1 else name)
            if others := [other for other in found if found[other] == joint]:
                raise InputError(f"Joint {name!r} is both {others[0]} and {role}. Give it one role.")
            found[role] = joint
    return found


def _named(skeleton: Skeleton, found: _Found) -> dict[str, str]:
    if missing := [role for role in REQUIRED if role not in found]:
        raise InputError(
            f"The skeleton is not a known humanoid: no joint was found for {', '.join(missing)}. "
            f'Name them in a roles file, with lines such as {missing[0]} = "its joint".'
        )
    return {role: skeleton.names[found[role]] for role in h.ROLES if role in found}


def _overlay(guessed: _Found, known: _Found) -> _Found:
    return {role: joint for role, joint in guessed.items() if joint not in known.values()} | known


def _first(names: list[BoneName], keys: tuple[str, ...], side: int | None = None) -> int | None:
    matches = (j for key in keys for j, name in enumerate(names) if name.side == side and name.key == key)
    return next(matches, None)


def _limbs_by_name(tree: Tree, names: list[BoneName]) -> _Found:
    found: _Found = {}
    for side, prefix in enumerate(h.SIDES):
        used: set[str] = set()
        for part, keys in LIMB_WORDS.items():
            joint = _first(names, tuple(key for key in keys if key not in used), side)
            if joint is not None:
                if names[joint].key == "hip":  # "LHipJoint" is the pelvis's spur to "LeftHip".
                    joint = max(
                        j
                        for j, name in enumerate(names)
                        if (name.side, name.key) == (side, "hip") and (j == joint or tree.parents[j] == joint)
                    )
                found[prefix + part] = joint
                used.add(names[joint].key)
        wrist, hand, elbow = (
            _first(names, ("wrist",), side),
            found.get(prefix + "Hand"),
            found.get(prefix + "ForeArm"),
        )
        if wrist is not None and hand in tree.children[wrist] and elbow is not None:
            # SMPL's "hand" is the knuckles, while CMU's "wrist" is halfway down the forearm.
            forearm = np.linalg.norm(tree.positions[wrist] - tree.positions[elbow])
            if 0.0 < tree.bones[hand] < _KNUCKLES * forearm and len(tree.children[hand]) < 2:
                found[prefix + "Hand"] = wrist
        # "arm_1, arm_2, arm_3" names a whole limb, not its upper bone.
        for upper, lower in (("Arm", "ForeArm"), ("Leg", "UpLeg")):
            if (
                prefix + lower not in found
                and sum(n.side == side and n.key == upper.lower() for n in names) > 1
            ):
                found.pop(prefix + upper, None)
    return found


def _ends(tree: Tree, names: list[BoneName], found: _Found) -> _Found:
    """Hands, feet and toes with unknown names: whatever comes a bone's length after the joint before."""
    ends: _Found = {}
    for side in h.SIDES:
        for before, end, share in (("ForeArm", "Hand", 0.6), ("Leg", "Foot", 0.6), ("Foot", "ToeBase", 0.2)):
            if (joint := (ends | found).get(side + before)) is None:
                continue
            for below in tree.longest(joint)[1:]:
                far = (
                    np.linalg.norm(tree.positions[below] - tree.positions[joint]) > share * tree.bones[joint]
                )
                if end == "Hand" and set(HAND_WORDS) & set(names[below].words):
                    break  # The fingers hang from the forearm.
                if far and not {*END_WORDS, *TWIST_WORDS, *ATTACHMENT_WORDS} & set(names[below].words):
                    ends[side + end] = below
                    break
    return ends


def _rigify_trunk(names: list[BoneName]) -> _Found:
    """Rigify calls everything from the hips to the head a spine, and hangs the limbs elsewhere."""
    spine = {name.number: joint for joint, name in enumerate(names) if name.key == "spine"}
    if not set(_RIGIFY_SPINE) <= set(spine) or "007" in spine:
        return {}
    return {role: spine[number] for number, role in _RIGIFY_SPINE.items()}


def _trunk(tree: Tree, names: list[BoneName], found: _Found) -> _Found:
    arms = [found[side + "Arm"] for side in h.SIDES]
    hips = tree.fork(*(found[role] for role in _LIMBS))
    if hips < 0 or names[hips].key not in HIPS_WORDS:
        named = _first(names, HIPS_WORDS)
        hips = hips if named is None else named
    if (hips := found.get("Hips", hips)) < 0:
        return {}
    top = tree.fork(*arms)
    head = found.get("Head", _first(names, ("head",)))
    # The arms need not hang from the hips: both may hang from the trunk, or from a root.
    base = tree.fork(hips, top) if top >= 0 else -1
    spine_line = (
        [top] if base == top != hips and _is_in_trunk(tree, top, hips, arms) else tree.path(hips, top)
    )
    if head is not None:
        named_line = [j for j in tree.lineage(head) if names[j].key in SPINE_WORDS or j in spine_line]
        upward = tree.path(hips, head) or [
            *named_line,
            *(j for j in tree.lineage(head)[-2:-1] if names[j].key == "neck"),
            head,
        ]
    else:
        upward = spine_line + (_neck_by_shape(tree, names, top, hips, found) if top >= 0 else [])
    # The neck starts at the first joint called so (Biped hangs the arms from it), or else above the arms.
    necks = [place for place, joint in enumerate(upward) if "neck" in names[joint].key]
    split = necks[0] if necks else upward.index(top) + 1 if top in upward else max(len(upward) - 1, 0)
    spine, neck = [j for j in upward[:split] if names[j].key not in HIPS_WORDS], upward[split:]
    trunk = {"Hips": hips}
    if spine:
        trunk = _overlay({"Spine2": spine[-1]}, trunk | {"Spine": spine[0]})
        trunk = _overlay({"Spine1": spine[len(spine) // 2]}, trunk)
    if len(neck) == 1:
        return trunk | {"Neck" if necks else "Head": neck[0]}
    return trunk | ({"Neck": neck[0], "Head": neck[-1]} if neck else {})


def _is_in_trunk(tree: Tree, joint: int, hips: int, arms: list[int]) -> bool:
    """Whether a joint lies above the hips, as a root does not."""
    up = tree.positions[arms].mean(axis=0) - tree.positions[hips]
    return bool((tree.positions[joint] - tree.positions[hips]) @ up > 0.05 * up @ up)


def _neck_by_shape(tree: Tree, names: list[BoneName], chest: int, hips: int, found: _Found) -> list[int]:
    """The joints that rise from the chest as far as the head. Capes, wings and hair do not rise."""
    limbs = {joint for member in found.values() for joint in tree.lineage(member)}
    shoulders = tree.positions[[found[side + "Arm"] for side in h.SIDES]]
    up, left = unit(shoulders.mean(axis=0) - tree.positions[hips]), unit(shoulders[0] - shoulders[1])
    line = [chest]
    while True:
        ways = {
            child: unit(tree.positions[child] - tree.positions[line[-1]])
            for child in tree.children[line[-1]]
            if child not in limbs and not {*END_WORDS, *ATTACHMENT_WORDS} & set(names[child].words)
        }
        rising = [
            child
            for child, way in ways.items()
            if not way.any() or (way @ up > 0.5 and abs(way @ left) < 0.2)
        ]
        if not rising:
            break
        line.append(max(rising, key=lambda child: (bool(tree.children[child]), ways[child] @ up)))
    neck = line[1:]
    return neck[: int(tree.radii[neck].argmax()) + 1] if tree.radii[neck].any() else neck[:2]


def _fingers(tree: Tree, names: list[BoneName], found: _Found) -> _Found:
    fingers: _Found = {}
    for side in h.SIDES:
        if (hand := found.get(side + "Hand")) is None:
            continue
        below = [j for j in tree.descendants(hand) if not set(END_WORDS) & set(names[j].words)]
        lines = [_finger_by_name(names, below, digit) for digit in range(len(h.FINGERS))]
        for finger, line in zip(
            h.FINGERS, lines if any(lines) else _fingers_by_shape(tree, hand), strict=False
        ):
            # One joint alone is a marker on the hand, whose capture is mostly noise.
            if len(line) > 1:
                fingers |= {f"{side}Hand{finger}{bone + 1}": joint for bone, joint in enumerate(line[:3])}
    return fingers


def _finger_by_name(names: list[BoneName], joints: list[int], digit: int) -> list[int]:
    words = set(FINGER_WORDS[h.FINGERS[digit]])
    line = [j for j in joints if words & set(names[j].words)]
    if not line:  # Biped numbers the fingers from 0 and Rokoko from 1, both starting at the thumb.
        numbers = {
            j: int(names[j].number[0]) for j in joints if "finger" in names[j].words and names[j].number
        }
        thumb = 1 if len(h.FINGERS) in numbers.values() else 0
        line = [j for j, number in numbers.items() if number == thumb + digit]
    if digit and len(line) > 3:
        first = names[line[0]]
        in_palm = {"metacarpal", "carpal", "in"} & set(first.words) or not first.number.strip("0")
        return line[1:] if in_palm else line
    return line


def _fingers_by_shape(tree: Tree, hand: int) -> list[list[int]]:
    """Five branches, thumb first: it starts nearest the wrist, and the others follow in a row."""
    if len(tree.children[hand]) != len(h.FINGERS):
        return []
    thumb = min(tree.children[hand], key=lambda child: tree.bones[child])
    lines = [tree.longest(child) for child in tree.children[hand]]
    end = tree.positions[tree.longest(thumb)[-1]]
    return sorted(lines, key=lambda line: (line[0] != thumb, np.linalg.norm(tree.positions[line[0]] - end)))
