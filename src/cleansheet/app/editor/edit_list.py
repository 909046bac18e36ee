"""A recipe as the page lists it: a row for each edit, and a field for each value that can be changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cleansheet.app.editor.playhead import Playhead
from cleansheet.editing.recipe import Edit
from cleansheet.editing.warping import SPAN

Path = Sequence[str | int]
"""The keys and indices that lead from an edit to one of its values."""

_TITLES = {
    "pose": "Pose",
    "time": "Timing",
    "constraints": "Goals",
    "style": "Style",
    "imitate": "Copied style",
    "trajectory": "Force",
}
_UNITS = {
    **dict.fromkeys(("move", "place", "position"), "m"),
    **dict.fromkeys(("turn", "swivel"), "°"),
    **dict.fromkeys(("span", "smoothness", "effort"), "s"),
    "push": "m/s",
    "gravity": "m/s²",
}
_UNLISTED = ("kind", "muted", "part", "joint", "posture", "swing", "key_poses")


def spoken(name: str) -> str:
    """A joint or a part in plain words: "LeftForeArm" is "left elbow"."""
    name = re.sub(r"(?<=Left)Leg$|(?<=Right)Leg$", "Knee", name.replace("ForeArm", "Elbow"))
    name = name.replace("Spine2", "Chest").replace("ToeBase", "Toes")
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def row(edit: Edit, playhead: Playhead) -> dict[str, Any]:
    """An edit's title and fields. A field with a `frame` is a moment, and has a marker on the timeline."""
    fields = list(_fields({"span": SPAN, **edit} if edit["kind"] == "pose" else edit, playhead))
    joints = [joint for key in ("move", "place", "turn", "swivel") for joint in edit.get(key, ())]
    joints += [goal["joint"] for key in ("at", "planted") for goal in edit.get(key, ())]
    about = map(spoken, joints or ([edit["part"]] if "part" in edit else ()))
    title = ", ".join([_TITLES[edit["kind"]], *dict.fromkeys(about)]).replace(", ", ": ", 1)
    fields.sort(key=lambda field: field["path"] != ["time"])
    return {"title": title, "muted": edit.get("muted", False), "fields": fields}


def with_value(tree: Any, path: Path, value: object) -> Any:
    """A copy of an edit, or of a part of one, with the value at `path` replaced, or taken out if None."""
    if not path:
        return value
    items: dict[Any, Any] = dict(tree if isinstance(tree, Mapping) else enumerate(tree))
    items[path[0]] = with_value(items.get(path[0], {}), path[1:], value)
    kept = {key: item for key, item in items.items() if item is not None}
    return kept if isinstance(tree, Mapping) else list(kept.values())


def _fields(options: Edit, playhead: Playhead, *above: str | int) -> Iterator[dict[str, Any]]:
    def moment(label: str, time: float, *path: str | int) -> dict[str, Any]:
        return {"label": label.capitalize(), "path": [*above, *path], "frame": playhead.frame_of(time)}

    def amount(label: str, value: object, *path: str | int) -> dict[str, Any]:
        unit = f", {_UNITS[str(path[0])]}" if path[0] in _UNITS else ""
        return {"label": label.capitalize() + unit, "path": [*above, *path], "value": value}

    for key, value in options.items():
        if key in ("time", "start", "stop"):
            yield moment("frame" if key == "time" else f"{key} frame", value, key)
        elif key == "times":
            yield from (moment(f"{name} frame", time, key, name) for name, time in value.items())
        elif key == "keys":
            for index, (old, new) in enumerate(value):
                yield moment(f"key {index + 1}, frame", old, key, index, 0)
                yield amount(f"key {index + 1} plays at, s", new, key, index, 1)
        elif key in ("at", "planted"):
            for index, goal in enumerate(value):
                verb = "Keep" if key == "at" else "Plant"
                yield {"label": f"{verb} {spoken(goal['joint'])}", "path": [key, index], "removable": True}
                yield from _fields(goal, playhead, key, index)
        elif key in ("move", "place", "turn", "swivel"):
            yield from (amount(f"{key} {spoken(joint)}", by, key, joint) for joint, by in value.items())
        elif key not in _UNLISTED:
            yield amount(key, value, key)
