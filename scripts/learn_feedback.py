"""Learn the built-in saves' feedback again, as a bake does: python scripts/learn_feedback.py [JOBS]

It rewrites the package's `policies.npz`. Run `learn_preconditions.py` afterwards.
"""

import sys
from pathlib import Path

from cleansheet.keeper import repertoire
from cleansheet.keeper.bake.teaching import learn_policies
from cleansheet.workers import Workers

if __name__ == "__main__":
    with Workers(int(sys.argv[1]) if sys.argv[1:] else 1) as workers:
        saves = repertoire.built_in_repertoire()
        policies = learn_policies(
            saves, workers, may_borrow=False, progress=lambda name, _: print(name, flush=True)
        )
    repertoire.write_policies(policies, Path(repertoire.__file__).with_name(repertoire.POLICIES))
