"""Which set a trial uses, whose points are whose, and whether there are enough of them."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from cleansheet.capture.marker_sets import KNOWN
from cleansheet.capture.sites import LOOSE, MarkerSet, Site, key
from cleansheet.errors import InputError
from cleansheet.formats.capture.measurements import Points
from cleansheet.motion import humanoid as h

_LISTED = 80  # names in a message
_UNLABELLED = re.compile(r"(unlabell?ed|unnamed|unidentified|unknown|new|marker|point|[mu])*\d*")  # or `*41`
_CLUSTER = 3  # markers that fix a segment's rotation by themselves

_Columns = dict[str, int]  # by the `key` of each known name


def recognise(
    points: Points, given: MarkerSet | None, subject: str | None
) -> tuple[MarkerSet, dict[int, Site], list[int]]:
    """The set that best suits `points`, the site of each column that it knows, and the unlabelled columns."""
    names, seen = points.names, np.isfinite(points.positions[..., 0]).sum(axis=0).astype(bool).tolist()

    def merit(option: tuple[MarkerSet, dict[str, _Columns]]) -> tuple[bool, int]:
        most = max(option[1].values(), key=len, default={})
        return not _lacking(most, option[0]), len(most)

    options = [(chosen, _subjects(names, seen, chosen)) for chosen in ((given,) if given else KNOWN)]
    chosen, subjects = max(options, key=merit)
    people = {name: found for name, found in subjects.items() if len(found) >= 3}
    if not people:
        raise InputError(
            f"The marker set is unknown: its names are {_listed(names)}. "
            "Say where each marker is in a TOML file, with --markers FILE."
        )
    if (subject is None and len(people) > 1) or (subject is not None and subject.casefold() not in people):
        raise InputError(f"The subjects are {', '.join(map(repr, people))}. Choose one with --subject.")
    found = people[next(iter(people)) if subject is None else subject.casefold()]
    taken = {column for other in people.values() for column in other.values()}
    strays = [column for column in range(len(names)) if column not in taken and seen[column]]
    if lacking := _lacking(found, chosen):
        unknown = f" These names are unknown: {_listed([names[c] for c in strays])}." if strays else ""
        raise InputError(
            f"Too few markers: {'; '.join(lacking)}.{unknown} "
            "Label the missing ones, or name their like with --markers FILE."
        )
    unlabelled = [column for column in strays if _UNLABELLED.fullmatch(key(names[column]))]
    return chosen, {column: chosen.sites[name] for name, column in found.items()}, unlabelled


def _subjects(names: Sequence[str], seen: Sequence[bool], chosen: MarkerSet) -> dict[str, _Columns]:
    """Each prefix's points. A prefix ends in punctuation, or is whatever all the names begin with."""
    subjects: dict[str, _Columns] = {}
    shared = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))
    for column, name in enumerate(names):
        cuts = [name.rfind(":") + 1, *(match.end() for match in re.finditer(r"[\W_]", name)), shared]
        cut = next((cut for cut in cuts if key(name[cut:]) in chosen.sites), -1)
        if cut >= 0 and seen[column]:
            prefix = re.sub(r"[\W_]$", "", name[:cut]).casefold()
            subjects.setdefault(prefix, {}).setdefault(key(name[cut:]), column)
    return subjects


def _lacking(found: _Columns, chosen: MarkerSet) -> list[str]:
    """A phrase for each part of the body that has too few landmarks."""
    sites = [chosen.sites[name] for name in found]
    segments = [site.segment for site in sites]
    parts: dict[str, tuple[tuple[int, ...], int]] = {
        "pelvis": ((h.HIPS,), 3 if chosen.on_skin else 2),
        "chest and shoulders": ((h.CHEST, *h.SHOULDER), 2),
    }
    for side, word in enumerate(("left", "right")):
        parts[f"{word} upper arm"] = (h.ARM[side],), 1
        parts[f"{word} wrist"] = (h.FOREARM[side], h.HAND[side]), 1
        # Gait labs take the knee's markers off after a static trial, and follow clusters.
        if segments.count(h.THIGH[side]) < _CLUSTER or segments.count(h.FOOT[side]) < 2:
            parts[f"{word} thigh"] = (h.THIGH[side],), 1
        parts[f"{word} ankle"] = (h.SHIN[side], h.FOOT[side]), 1
    lacking = []
    for part, (places, least) in parts.items():
        landmarks: dict[Site, str] = {}
        for name, site in chosen.sites.items():
            if site.segment in places and site.doubt[0] < LOOSE:
                landmarks.setdefault(site, name.upper())
        if (count := sum(site in sites for site in landmarks)) < least:
            absent = [name for site, name in landmarks.items() if site not in sites]
            lacking.append(f"the {part} has {count} of the {least} needed (missing: {', '.join(absent[:4])})")
    return lacking


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - _LISTED
    return ", ".join(name[:40] for name in names[:_LISTED]) + (f" and {rest} more" if rest > 0 else "")
