"""CPU time to make the built-in keeper, and the time and size of each kind of picture of one dive."""

import tempfile
import time
from pathlib import Path

from cleansheet.football.goal import Goal
from cleansheet.keeper.figure import figure
from cleansheet.keeper.figure.model import model
from cleansheet.keeper.figure.store import stored_model
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.render.output import write_picture
from cleansheet.render.output_paths import PICTURE_SUFFIXES


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def main():
    clip = max(built_in_repertoire().saves, key=lambda save: save.ball[0]).clip
    with tempfile.TemporaryDirectory() as folder:
        write_picture(clip, Path(folder) / "warm-up.png", times=[0.0])
        print(f"modelling the keeper: {seconds(model):.2f} s")
        stored_model.cache_clear()
        print(f"reading and fitting him: {seconds(figure, standard_skeleton()):.3f} s")
        print(f"triangles: {len(stored_model().faces)}")
        print(f"a dive of {clip.duration:.1f} s:")
        for suffix in PICTURE_SUFFIXES:
            path = Path(folder) / f"dive{suffix}"
            taken = seconds(write_picture, clip, path, goal=Goal())
            print(f"  {suffix:5} {taken:5.1f} s {path.stat().st_size / 1e6:5.2f} MB")


if __name__ == "__main__":
    main()
