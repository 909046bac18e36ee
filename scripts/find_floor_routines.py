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
routines = {}
for script in SCRIPTS:
    for holding in (True, False):
        name = floor_routines.routine_name(script, holding=holding)
        print(name)
        routines[name] = floor_routines.find_routine(
            body,
            repertoire,
            script,
            holding=holding,
            like=routines["get_up_holding"] if name == "get_up" else None,
            report=lambda costs: print(f"  cost {sum(costs.values()):.2f}", flush=True),
        )
floor_routines.write_routines(routines, Path(floor_routines.__file__).with_name(floor_routines.FILE))
