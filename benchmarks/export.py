"""The exported step beside Numba's, on the same recorded frames: python benchmarks/export.py

Each side plays every shot from its start. The cost of calling it, which is that of as many steps of no time,
is taken off. Needs the `export` extra, Node, and x86-64 Linux.
"""

import ctypes
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import duration, race, report, require_same, verdict

import cleansheet as cs
from cleansheet.geometry.records import array_of, memory_of
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.export.folder import export
from cleansheet.runtime import entry
from cleansheet.runtime.asset import Setup
from cleansheet.runtime.exported import Result
from cleansheet.runtime.game_ball import Input

SHOTS, FRAMES, DT = 100, 180, 1 / 60


def tape(keeper):
    """What a game would show him, for each frame of each shot: the ball of a match."""
    inputs = []
    for attempt in suite("open-play", SHOTS):
        match = cs.Match(keeper)
        match.shoot(attempt.shot)
        frames = [match.step(DT) for _ in range(FRAMES)]
        inputs += [Input.new(dt=DT, ball=frame.ball, may_handle=True) for frame in frames]
    return array_of(Input, inputs)


def in_numba(keeper, inputs):
    live = cs.LiveKeeper(keeper)
    fresh, state, asset = live.snapshot(), live.engine.state, live.engine.asset.memory
    shots = [list(shot) for shot in inputs.reshape(SHOTS, FRAMES)]

    def play():
        for shot in shots:
            live.restore(fresh)
            for given in shot:
                entry.step_with_game(asset, state, given)
        return state.output.ball

    return play


def in_c(folder, inputs):
    library, data = ctypes.CDLL(folder / "libcleansheet.so"), np.fromfile(folder / "keeper.bin", np.uint8)
    setup, frame = Setup.new(), Result.new()
    room = np.zeros(library.cs_state_size(data.ctypes), np.uint8)
    asset, state, result = (ctypes.c_void_p(one.ctypes.data) for one in (data, room, memory_of(frame)))
    library.cs_default_setup(asset, memory_of(setup).ctypes)
    places = inputs.ctypes.data + inputs.itemsize * np.arange(len(inputs)).reshape(SHOTS, FRAMES)
    shots, step = [list(map(ctypes.c_void_p, shot)) for shot in places.tolist()], library.cs_step

    def play(kept=(data, room, inputs)):
        for shot in shots:
            library.cs_start(asset, state, memory_of(setup).ctypes, ctypes.c_int64(0))
            for given in shot:
                step(asset, state, given, result)
        return frame.ball

    return play


def main():
    keeper = cs.Keeper(level="perfect")
    moving = tape(keeper)
    still = moving.copy()
    still["dt"] = 0.0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export(keeper, cs.Goal(), folder, ("wasm", "linux"), print)
        plays = [side(source, inputs) for inputs in (moving, still) for side, source in
                 ((in_numba, keeper), (in_c, folder))]  # fmt: skip
        numba, native, *calls = race(*plays)
        moving.tofile(folder / "moving.bin")
        still.tofile(folder / "still.bin")
        line = ["node", Path(__file__).with_suffix(".mjs"), folder, str(SHOTS), str(FRAMES)]
        wasm = json.loads(subprocess.check_output(line))
        sizes = [(folder / file).stat().st_size / 1e6 for file in ("cleansheet.wasm", "keeper.bin")]
    require_same("The last balls", np.abs(plays[0]() - plays[1]()).max(), 1e-3)
    numba, native = (numba - calls[0]) / len(moving), (native - calls[1]) / len(moving)
    report("A step, Numba", numba, note=f"  and {duration(calls[0] / len(moving))} to call it")
    for work, seconds, most in (("native", native, 1), ("WebAssembly", wasm / len(moving), 2)):
        ratio = seconds / numba
        report(f"A step, {work}", seconds, note=f"  {ratio:.2f}× Numba's{verdict(f'{most}×', ratio <= most)}")
    print("The module is {:.2f} MB, and the asset {:.2f} MB.".format(*sizes))


if __name__ == "__main__":
    main()
