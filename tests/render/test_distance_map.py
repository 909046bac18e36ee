from dataclasses import replace

import numpy as np
from PIL import Image
from synthesis.walkers import walk

from cleansheet.render.distance_map import write_distance_map
from cleansheet.synthesis import Database, MotionGraph


def test_a_graphs_transitions_are_red_dots_on_the_map(tmp_path):
    database = Database.of([replace(walk(), name=r"$\broken{$"), walk(speed=0.9)], mirror=False)

    def red(source):
        write_distance_map(source, tmp_path / "map.png")
        pixels = np.asarray(Image.open(tmp_path / "map.png").convert("RGB"))
        assert len(np.unique(pixels[::7, ::7].reshape(-1, 3), axis=0)) > 100
        return (pixels == (255, 59, 48)).all(axis=-1).sum()

    assert red(database) == 0 < red(MotionGraph.of(database))
