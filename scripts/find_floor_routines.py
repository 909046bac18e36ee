"""Optimise the routines that get him off the ground again: python scripts/find_floor_routines.py

It rewrites the package's `floor_routines.npz`. Run `learn_preconditions.py` afterwards.
"""

from pathlib import Path

from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.simulated import floor_routines
from cleansheet.keeper.simulated.floor_poses import SCRIPTS
from cleansheet.physics.body import build_body

repertoire = built_in_repertoire()
body = build_body(repertoire.skeleton, mass=repertoire.mass)


def find(script, holding, like=None):
    print(floor_routines.routine_name(script, holding=holding))
    return floor_routines.find_routine(
        body,
        repertoire,
        script,
        holding=holding,
        like=like,
        report=lambda costs: print(f"  cost {sum(costs.values()):.2f}", flush=True),
    )


draft = find("get_up", True)  # Both get-ups are refined from this one.
routines = {
    floor_routines.routine_name(script, holding=holding): find(
        script, holding, draft if script == "get_up" else None
    )
    for script in SCRIPTS
    for holding in (True, False)
}
floor_routines.write_routines(routines, Path(floor_routines.__file__).with_name(floor_routines.FILE))
