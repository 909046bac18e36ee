"""Teach the simulated keeper something new: when he has caught the ball, he holds it up to the crowd."""

import cleansheet as cs
from cleansheet.control import Controller
from cleansheet.physics.joints import NAMES


class Salute(Controller):
    name = "salute"
    shown = False

    def preconditions(self, now):
        return now.sim.holding and not self.shown and now.sim.centre[1] > 0.8

    def bid(self, now):
        return 0.8

    def act(self, now):
        self.shown, targets = True, now.sim.targets.copy()
        for side in ("left", "right"):
            targets[NAMES.index(f"{side}_shoulder_flexion")] += 0.03 if now.elapsed < 0.7 else 0.0
        return targets

    def as_expected(self, now):
        return abs(now.sim.velocity).max() < 0.4

    def postconditions(self, now):
        return now.elapsed > 1.2


match = cs.Match(cs.Keeper(engine="physics"))
match.engine.supervisor.controllers.append(Salute())
replay = cs.record(match, cs.Shot.at(0.0, 1.2))
for turn in match.engine.supervisor.history:
    print(f"{turn.start:4.1f} to {turn.end:4.1f} s  {turn.name}: {turn.ending}")
cs.write_replay(replay, "salute.glb")
