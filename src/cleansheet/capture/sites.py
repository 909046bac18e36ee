"""Where on a body each marker or keypoint is expected, and which of a trial's points is which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats.capture.measurements import read_settings
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h

LOOSE = 0.1  # m: the doubt about a point that may be anywhere on its segment

_Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Site:
    """A place that moves with the joint `segment`, in the T-pose of a body of the standard height."""

    segment: int
    anchor: int
    """The joint that `offset` is from: the segment's own, or the one at its far end."""
    offset: _Triple
    doubt: _Triple
    """Metres by which a subject's own offset usually differs."""


@dataclass(frozen=True)
class MarkerSet:
    name: str
    sites: Mapping[str, Site]
    """By the `key` of each point's name."""
    on_skin: bool = True
    """Markers, as opposed to a detector's estimates of joints."""


def key(name: str) -> str:
    """A name without its subject, case or punctuation, and with its side as a first letter."""
    word = name.split(":")[-1].strip().casefold()
    word = re.sub(r"^(.+)(?:[\W_](l|r)|(left|right))$", lambda m: (m[2] or m[3]) + m[1], word)
    return re.sub(r"[\W_]", "", re.sub(r"^left", "l", re.sub(r"^right", "r", word)))


def _table(*rows: tuple[str, str, _Triple, float | _Triple]) -> dict[str, Site]:
    """Rows are names, `segment` or `segment>anchor`, offset and doubt. A `*` is a side, given as left."""
    sites = {}
    for names, place, (x, y, z), doubt in rows:
        for side, outward in zip(h.SIDES, h.OUTWARD, strict=True):
            joints = [h.ROLES.index(role) for role in place.replace("*", side).split(">")]
            spread = doubt if isinstance(doubt, tuple) else (doubt, doubt, doubt)
            for name in names.split():
                offset = (x * outward if "*" in name else x, y, z)
                sites[key(name.replace("*", side))] = Site(joints[0], joints[-1], offset, spread)
    return sites


# Our estimates of where the two sets' guides put each marker, its own thickness included.
_MARKERS = _table(
    ("*FWT *ASI", "Hips", (0.125, 0.04, 0.085), (0.02, 0.015, 0.015)),
    ("*BWT *PSI", "Hips", (0.05, 0.06, -0.115), (0.015, 0.015, 0.015)),
    ("SACR", "Hips", (0.0, 0.06, -0.12), 0.015),
    ("C7", "Spine2>Neck", (0.0, 0.02, -0.07), 0.015),
    ("CLAV", "Spine2>Neck", (0.0, -0.06, 0.07), 0.015),
    ("STRN", "Spine2", (0.0, -0.07, 0.14), (0.01, 0.04, 0.02)),
    ("T10", "Spine2", (0.0, -0.08, -0.125), (0.01, 0.04, 0.02)),
    ("RBAC RBAK", "Spine2", (-0.1, 0.05, -0.12), LOOSE),
    ("*FHD", "Head", (0.07, 0.115, 0.085), 0.015),
    ("*BHD", "Head", (0.055, 0.07, -0.07), 0.015),
    ("*SHO", "*Shoulder>*Arm", (-0.005, 0.06, -0.005), 0.01),
    ("*UPA", "*Arm", (0.17, 0.05, 0.0), LOOSE),
    ("*ELB", "*Arm>*ForeArm", (0.0, 0.045, -0.005), (0.007, 0.01, 0.007)),
    ("*FRM *FRA", "*ForeArm", (0.13, 0.04, 0.0), LOOSE),
    ("*WRA", "*Hand", (-0.01, 0.02, 0.055), (0.007, 0.01, 0.025)),
    ("*WRB", "*Hand", (-0.01, 0.02, -0.055), (0.007, 0.01, 0.025)),
    ("*FIN", "*Hand", (0.07, 0.03, 0.005), (0.02, 0.007, 0.01)),
    ("*THI", "*UpLeg", (0.08, -0.25, 0.0), LOOSE),
    ("*KNE", "*UpLeg>*Leg", (0.062, 0.0, 0.0), 0.01),
    ("*SHN *TIB", "*Leg", (0.06, -0.22, 0.0), LOOSE),
    ("*ANK", "*Leg>*Foot", (0.048, -0.005, -0.005), 0.007),
    ("*HEE", "*Foot", (0.0, -0.04, -0.075), 0.01),
    ("*TOE", "*Foot>*ToeBase", (0.0, 0.02, 0.015), (0.01, 0.007, 0.02)),
    ("*MT5", "*Foot>*ToeBase", (0.058, 0.01, -0.035), (0.01, 0.007, 0.025)),
)
_AT = (0.0, 0.0, 0.0)
_KEYPOINTS = _table(
    ("MidHip Hip Pelvis", "Hips", (0.0, -0.05, 0.0), (0.005, 0.04, 0.02)),
    ("*Hip", "Hips>*UpLeg", _AT, 0.008),
    ("Neck", "Spine2>Neck", (0.0, -0.05, 0.01), (0.005, 0.04, 0.02)),
    ("Head", "Head", (0.0, 0.08, 0.0), (0.005, 0.08, 0.01)),
    ("HeadTop", "Head", (0.0, 0.19, 0.0), 0.02),
    ("Nose", "Head", (0.0, 0.04, 0.11), 0.01),
    ("*Eye", "Head", (0.033, 0.075, 0.085), 0.01),
    ("*Ear", "Head", (0.075, 0.055, -0.005), 0.01),
    ("*Shoulder", "*Shoulder>*Arm", _AT, 0.008),
    ("*Elbow", "*Arm>*ForeArm", _AT, 0.008),
    ("*Wrist", "*ForeArm>*Hand", _AT, 0.008),
    ("*Index", "*Hand", (0.1, 0.0, 0.035), (0.02, 0.005, 0.005)),
    ("*Pinky", "*Hand", (0.09, 0.0, -0.035), (0.02, 0.005, 0.005)),
    ("*Knee", "*UpLeg>*Leg", _AT, 0.008),
    ("*Ankle", "*Leg>*Foot", _AT, 0.008),
    ("*Heel", "*Foot", (0.0, -0.06, -0.055), 0.01),
    ("*BigToe", "*Foot>*ToeBase", (-0.02, 0.0, 0.05), 0.01),
    ("*SmallToe", "*Foot>*ToeBase", (0.04, 0.0, 0.02), 0.01),
    ("*Toe *FootIndex", "*Foot>*ToeBase", (0.0, 0.0, 0.03), (0.005, 0.005, 0.03)),
)
_JOINTS = {
    key(h.ROLES[joint]): Site(max(int(h.PARENTS[joint]), 0), joint, _AT, (0.003,) * 3)
    for joint in (*h.ARM, *h.FOREARM, *h.HAND, *h.THIGH, *h.SHIN, *h.FOOT, *h.TOE)
} | _table(
    ("Hips", "Hips", _AT, (0.005, 0.04, 0.02)),
    ("Neck", "Spine2>Neck", _AT, (0.005, 0.04, 0.02)),
    ("Head", "Neck>Head", _AT, (0.005, 0.04, 0.01)),
)
KNOWN = (
    MarkerSet("CMU or Plug-in Gait", _MARKERS),
    MarkerSet("keypoints", _KEYPOINTS, on_skin=False),
    MarkerSet("joints", _JOINTS, on_skin=False),
)
_EXAMPLE = 'Each line should read like Knee_L = "LKNE" or Plate1 = "LeftUpLeg".'


def read_marker_set(path: PathLike) -> MarkerSet:
    """The known markers, and those that a TOML file likens to one, puts on a segment or gives a place."""
    table = read_settings(path, _EXAMPLE)
    if isinstance(table.get("markers"), dict):
        table = table.pop("markers") | table
    segments = {key(role): joint for joint, role in enumerate(h.ROLES[: h.BODY])}
    sites = dict(_MARKERS)
    for name, entry in table.items():
        place = key(str(entry.get("segment") if isinstance(entry, dict) else entry))
        if isinstance(entry, str) and place in _MARKERS:
            sites[key(name)] = _MARKERS[place]
            continue
        if place not in segments:
            raise InputError(
                f"{path}: {name} is {entry!r}, which is no CMU or Plug-in Gait marker and no segment. "
                f"The segments are {', '.join(h.ROLES[: h.BODY])}."
            )
        site = Site(segments[place], segments[place], _AT, (LOOSE,) * 3)
        match entry:
            case {"at": [int() | float() as x, int() | float() as y, int() | float() as z]} if all(
                abs(value) < 1.0 for value in (x, y, z)
            ):
                site = replace(site, offset=(x, y, z), doubt=(0.02,) * 3)
            case {"at": _}:
                raise InputError(f"{path}: `at` of {name} must be three numbers, in metres from its joint.")
        sites[key(name)] = site
    return MarkerSet(str(path), sites)


def recognise(
    names: Sequence[str], seen: Sequence[bool], given: MarkerSet | None, subject: str | None
) -> tuple[MarkerSet, dict[int, Site], list[int]]:
    """The set that knows most of `names`, the site of each column that it knows, and the stray columns."""
    options = [(chosen, _subjects(names, seen, chosen)) for chosen in ((given,) if given else KNOWN)]
    chosen, subjects = max(options, key=lambda option: max(map(len, option[1].values()), default=0))
    people = {name: found for name, found in subjects.items() if len(found) >= 3}
    if not people:
        raise InputError(
            f"The marker set is unknown: its names are {', '.join(names[:6])}, ... and not those of CMU, "
            "Plug-in Gait or body keypoints. Say where each marker is in a TOML file, with --markers FILE."
        )
    if (subject is None and len(people) > 1) or (subject is not None and subject.casefold() not in people):
        raise InputError(f"The subjects are {', '.join(map(repr, people))}. Choose one with --subject.")
    found = people[next(iter(people)) if subject is None else subject.casefold()]
    sites = {column: chosen.sites[name] for name, column in found.items()}
    _check_enough(list(sites.values()), chosen)
    taken = {column for other in people.values() for column in other.values()}
    return chosen, sites, [column for column in range(len(names)) if column not in taken and seen[column]]


def _subjects(names: Sequence[str], seen: Sequence[bool], chosen: MarkerSet) -> dict[str, dict[str, int]]:
    """Each prefix's markers and their columns."""
    subjects: dict[str, dict[str, int]] = {}
    for column, name in enumerate(names):
        cuts = [name.rfind(":") + 1, *(match.end() for match in re.finditer(r"[_. ]", name))]
        cut = next(
            (cut for cut in cuts[: None if chosen.on_skin else 1] if key(name[cut:]) in chosen.sites), -1
        )
        if cut >= 0 and seen[column]:
            subjects.setdefault(name[:cut][:-1].casefold(), {}).setdefault(key(name[cut:]), column)
    return subjects


def _check_enough(sites: Sequence[Site], chosen: MarkerSet) -> None:
    parts: dict[str, tuple[tuple[int, ...], int]] = {
        "pelvis": ((h.HIPS,), 3 if chosen.on_skin else 2),
        "chest and shoulders": ((h.CHEST, *h.SHOULDER), 2),
    }
    for side, word in enumerate(("left", "right")):
        parts[f"{word} upper arm"] = (h.ARM[side],), 1
        parts[f"{word} wrist"] = (h.FOREARM[side], h.HAND[side]), 1
        parts[f"{word} thigh"] = (h.THIGH[side],), 1
        parts[f"{word} ankle"] = (h.SHIN[side], h.FOOT[side]), 1
    lacking = []
    for part, (segments, least) in parts.items():
        fixed = {n: s for n, s in chosen.sites.items() if s.segment in segments and s.doubt[0] < LOOSE}
        if (count := sum(site in sites for site in set(fixed.values()))) < least:
            absent = ", ".join(name.upper() for name, site in fixed.items() if site not in sites)
            lacking.append(f"the {part} has {count} of the {least} needed (missing: {absent})")
    if lacking:
        raise InputError(
            f"Too few markers: {'; '.join(lacking)}. Label them, or name their like with --markers FILE."
        )


def hops() -> Floats:
    """(BODY, BODY): how many joints lie between each two segments."""
    above = lineage()
    return np.asarray((above[:, None] != above[None]).sum(axis=2), np.float64)


def lineage() -> Floats:
    """(BODY, BODY): 1 where the column's joint is the row's own or above it."""
    above = np.eye(h.BODY)
    for joint in range(1, h.BODY):
        above[joint] += above[h.PARENTS[joint]]
    return above
