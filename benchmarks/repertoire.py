"""Each save of a repertoire, replayed and measured: python benchmarks/repertoire.py [FILE]"""

import sys

from cleansheet.keeper.bake.replay import measure_leap
from cleansheet.keeper.repertoire import built_in_repertoire, load_repertoire
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import build_body

repertoire = load_repertoire(sys.argv[1]) if sys.argv[1:] else built_in_repertoire()
body = build_body(repertoire.skeleton, mass=repertoire.mass)
print("| Save | Ball (m) | Contact (s) | Take-off | Apex (m) | Landing (body weights) | Out of bounds |")
print("|---|---|---|---|---|---|---|")
for save in repertoire.saves:
    leap = None if save.kind in ("catch", "scoop", "collapse") else measure_leap(body, save)
    flight = ("", "", "")
    if leap:
        flight = (f"{leap.speed:.1f} m/s, {leap.degrees:.0f}°", f"{leap.apex:.2f}", f"{leap.landing:.1f}")
    ball = ", ".join(f"{abs(value):.2f}" for value in save.ball)
    failures = ", ".join(measure_standard(save.clip).failures) or "none"
    print("|", " | ".join((f"`{save.name}`", ball, f"{save.contact_time:.2f}", *flight, failures)), "|")
