"""Train the footing controllers' preconditions again: python scripts/learn_preconditions.py [TRIALS]

Needs the `learn` extra. It rewrites the package's `preconditions.npz`, and prints held-out accuracy.
"""

import sys
from pathlib import Path

from cleansheet.control.preconditions import learn, write_preconditions
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.simulated import balance_controllers
from cleansheet.keeper.simulated.learning import run_trials
from cleansheet.physics.body import build_body

count = int(sys.argv[1]) if sys.argv[1:] else 400
repertoire = built_in_repertoire()
body = build_body(repertoire.skeleton, mass=repertoire.mass)
learned = {}
print("| Controller | Trials that succeed | Support vector machine | Nearest neighbour | Commoner answer |")
print("|---|---|---|---|---|")
for name in (skill.name for skill in balance_controllers.SKILLS):
    features, succeeded = run_trials(body, repertoire, name, count=count)
    learned[name], accuracy = learn(features, succeeded)
    shares = succeeded.mean(), accuracy.machine, accuracy.nearest_neighbour, accuracy.commoner_answer
    print(f"| {name} |", " | ".join(f"{share:.0%}" for share in shares), "|", flush=True)
write_preconditions(learned, Path(balance_controllers.__file__).with_name(balance_controllers.FILE))
