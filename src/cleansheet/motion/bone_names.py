"""What a joint's name says about its place in a human body."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SIDES = {"l": 0, "left": 0, "lf": 0, "lt": 0, "r": 1, "right": 1, "rt": 1}
_NOISE = {"mixamorig", "bip", "def", "j", "c", "b", "cc", "jnt", "joint", "bone", "bind", "bend", "base"}

# Each part's spellings, the surest first. A joint is taken once and parts are tried in this order, which
# settles the words that tools disagree on: a "shoulder" is a collar bone only where there is also an "arm".
LIMB_WORDS = {
    "ForeArm": ("forearm", "lowerarm", "armlower", "lowarm", "elbow", "radius"),
    "Arm": ("upperarm", "armupper", "uparm", "humerus", "shldr", "arm", "shoulder"),
    "Shoulder": ("clavicle", "collar", "clav", "shoulder", "scapula"),
    "Hand": ("hand", "wrist"),
    "Leg": ("lowerleg", "leglower", "lowleg", "calf", "shin", "knee", "tibia", "leg"),
    "UpLeg": ("upleg", "upperleg", "legupper", "thigh", "femur", "leg", "hip"),
    "Foot": ("ankle", "foot"),
    "ToeBase": ("toe", "toes", "ball", "foot"),
}
HIPS_WORDS = ("hips", "pelvis", "hip")
SPINE_WORDS = ("spine", "abdomen", "waist", "torso", "chest", "upperchest")
FINGER_WORDS = {
    "Thumb": ("thumb",),
    "Index": ("index",),
    "Middle": ("middle", "mid"),
    "Ring": ("ring",),
    "Pinky": ("pinky", "pinkie", "little", "small"),
}
END_WORDS = ("end", "leaf", "nub", "tip", "top")
HAND_WORDS = ("finger", *(word for words in FINGER_WORDS.values() for word in words))
TWIST_WORDS = ("twist", "roll")
ATTACHMENT_WORDS = (
    *("hair", "ponytail", "braid", "bang", "bun", "tail", "ear", "horn", "antenna", "wing", "wings"),
    *("cape", "cloak", "skirt", "scarf", "ribbon", "hat", "backpack", "bag", "quiver"),
    *("prop", "weapon", "handslot", "socket", "sword", "shield", "gun", "rifle", "staff", "axe", "bow"),
)
"""What a joint or a mesh is called that is no flesh."""

_BODY_WORDS = {word for table in (LIMB_WORDS, FINGER_WORDS) for words in table.values() for word in words}
_BODY_WORDS |= {*HIPS_WORDS, *SPINE_WORDS, "neck", "head", "finger", "fingers"}


@dataclass(frozen=True)
class BoneName:
    """A name without its namespace, its tool's prefix and its punctuation."""

    side: int | None
    """0 for left, 1 for right."""
    words: tuple[str, ...]
    number: str
    """The first run of digits after a word, or nothing."""

    @property
    def key(self) -> str:
        return "".join(self.words)


def words_of(name: str) -> list[str]:
    """The words and numbers of a name, in lower case and without its namespace."""
    return [word.lower() for word in _WORD.findall(re.split(r"[:|]", name)[-1])]


def parse_names(names: Sequence[str]) -> list[BoneName]:
    """Each of a skeleton's names, parsed. A word that most of them share is the character's, not a part's."""
    split = [words_of(name) for name in names]
    counts = Counter(word for words in split for word in set(words))
    shared = {word for word, count in counts.items() if count > 0.6 * len(names)} - _BODY_WORDS - set(_SIDES)
    return [
        _parse([word for word in words if word.isdigit() or word not in _NOISE | shared]) for words in split
    ]


def _parse(parts: list[str]) -> BoneName:
    side, words, number = None, list[str](), ""
    for part in parts:
        if part.isdigit():
            number = number or (part if words else "")
        elif part in _SIDES:
            side = _SIDES[part]
        else:
            # Some tools run the side into the word: "lfemur", "leftupleg".
            joined = [s for s in _SIDES if part.startswith(s) and part[len(s) :] in _BODY_WORDS]
            if joined and part not in _BODY_WORDS:
                side, part = _SIDES[joined[0]], part[len(joined[0]) :]
            words.append(part)
    return BoneName(side, tuple(words), number)
