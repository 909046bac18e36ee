"""Writing a save in the format that a file's name asks for."""

from pathlib import Path

import numpy as np

from cleansheet import files, formats
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.replay import Replay
from cleansheet.render.output_paths import EXPORT_SUFFIXES, check_export, is_picture


def check_replay_path(path: files.PathLike, *, simulated: bool = False) -> None:
    """Refuse now a path that `write_replay` could not write, for a save that is `simulated` or not."""
    if Path(path).suffix.lower() == ".csv" and not simulated:
        raise InputError(f"Cannot write {path}: only a simulated save has forces. Add --engine physics.")
    check_export(path, suffixes=(*EXPORT_SUFFIXES, ".csv") if simulated else EXPORT_SUFFIXES)


def write_replay(replay: Replay, path: files.PathLike, *, title: str = "", root_motion: bool = False) -> None:
    """Write the keeper and the ball as `.glb` or `.gltf`, his joints alone as `.bvh`, or a picture.

    The pictures are a `.png` contact sheet, a `.gif`, an `.mp4` and an `.html` replay. A `.csv` has the
    `dynamics` of a simulated save. `root_motion` puts his travel on a root bone.
    """
    check_replay_path(path, simulated=replay.dynamics is not None)
    suffix = Path(path).suffix.lower()
    if suffix == ".csv" and replay.dynamics:
        files.write_bytes(path, replay.dynamics.csv().encode())
    elif not is_picture(path):
        clips, character = [replay.clip], replay.character
        if root_motion:
            from cleansheet.synthesis.root_bone import with_root_motion

            clips, character, _ = with_root_motion(clips, character)
        formats.write(clips, path, character=character, props=[replay.ball_prop()], keep_takes=True)
    else:
        from cleansheet.render.output import write_picture  # An export need not wait for the renderer.

        write_picture(
            replay.clip,
            path,
            character=replay.character,
            ball=replay.ball,
            ball_rotations=replay.ball_rotations,
            goal=replay.goal,
            times=_telling_moments(replay),
            title=title,
        )


def _telling_moments(replay: Replay) -> Floats:
    """Five stills up to the ball, the moment that it is met or passes him, and six from there to the end."""
    end = replay.clip.duration
    nearest = float(np.abs(replay.ball[:, 2]).argmin()) / replay.clip.fps
    met = (
        nearest
        if replay.contact_time is None
        else np.ceil(replay.contact_time * replay.clip.fps) / replay.clip.fps
    )
    start = min(replay.decision.start, met) if replay.decision else 0.0
    after = np.array([0.05, 0.12, 0.3, 0.55, 0.7, 1.0]) * (end - met)
    return np.concatenate((start + np.array([0.0, 0.35, 0.56, 0.72, 0.87, 1.0]) * (met - start), met + after))
