from types import SimpleNamespace

import numpy as np

from cleansheet.control import TICK, Controller, Situation, Supervisor


class Stub(Controller):
    def __init__(self, name, bid, *, commitment=1.0):
        self.name, self.offer, self.firmness = name, bid, commitment
        self.able, self.well, self.done, self.begun = True, True, False, 0

    def preconditions(self, now):
        return self.able

    def bid(self, now):
        return self.offer

    def commitment(self, now):
        return self.firmness

    def begin(self, now):
        self.begun += 1

    def act(self, now):
        return np.array([self.offer])

    def as_expected(self, now):
        return self.well

    def postconditions(self, now):
        return self.done


def situation():
    return Situation(SimpleNamespace(time=0.0, targets=np.array([-1.0])))


def endings(supervisor):
    return [(turn.name, turn.ending) for turn in supervisor.history]


def test_the_highest_bidder_whose_preconditions_hold_takes_charge():
    low, high, unable = Stub("low", 0.2), Stub("high", 0.6), Stub("unable", 0.9)
    unable.able = False
    supervisor, now = Supervisor([low, high, unable]), situation()
    assert [supervisor.decide(now)[0] for _ in range(3)] == [0.6] * 3
    assert (low.begun, high.begun, now.elapsed) == (0, 1, 2 * TICK)


def test_only_a_bid_above_the_commitment_interrupts():
    idle, rival = Stub("idle", 0.2, commitment=0.5), Stub("rival", 0.1)
    supervisor, now = Supervisor([idle, rival]), situation()
    for offer, winner in ((0.1, idle), (0.4, idle), (0.6, rival)):
        rival.offer = offer
        supervisor.decide(now)
        assert supervisor.active is winner
    idle.offer = 1.0
    supervisor.decide(now)
    assert supervisor.active is rival
    assert endings(supervisor) == [("idle", "outbid")]


def test_success_and_failure_both_end_a_turn_and_with_no_bid_the_servos_stay():
    first, second = Stub("first", 0.6), Stub("second", 0.3)
    supervisor, now = Supervisor([first, second]), situation()
    supervisor.decide(now)
    first.well = first.able = False
    assert supervisor.decide(now)[0] == 0.3
    second.done, second.able = True, False
    assert supervisor.decide(now)[0] == -1.0
    assert endings(supervisor) == [("first", "failed"), ("second", "done")]
