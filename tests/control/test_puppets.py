import numpy as np
import pytest

from cleansheet.control.puppets import Puppet, load_figure
from cleansheet.control.puppets.limbs import TICK
from cleansheet.control.puppets.reading import BUILT_IN, built_in_text
from cleansheet.control.puppets.session import Session
from cleansheet.errors import InputError
from cleansheet.motion import humanoid as h


class Played:
    """A demo replayed, and what was so after each tick."""

    def __init__(self, name, demo):
        self.puppet = puppet = Puppet(load_figure(name))
        rows = []
        for pointer, keys in puppet.inputs(demo):
            puppet.step(pointer, keys)
            body = puppet.body
            rows.append((body.centre, body.tilt, body.doll.touching, len(puppet.holding), puppet.side))
        self.centres, tilts, self.touching, self.hands, self.sides = map(np.array, zip(*rows, strict=True))
        self.tilts, self.airborne = np.unwrap(tilts), ~self.touching.any(axis=1)
        self.names = [link.name for link in puppet.figure.links]

    def touched(self):
        return {name for name, ever in zip(self.names, self.touching.any(axis=0), strict=True) if ever}

    def on(self, stem):
        return self.touching[:, [stem in name for name in self.names]].any(axis=1)


def spells(flags, at_least=1):
    """The first tick of each run of true flags, and the one after its last."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2)
    return edges[edges[:, 1] - edges[:, 0] >= at_least]


def edited(tmp_path, name, old, new):
    text = built_in_text(name)
    assert old in text
    (tmp_path / "mine.toml").write_text(text.replace(old, new, 1))
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("name", BUILT_IN)
def test_left_alone_a_figure_stands(name):
    puppet = Puppet(load_figure(name))
    start = puppet.body.centre
    for _ in range(200):
        puppet.step()
    assert puppet.body.centre == pytest.approx(start, abs=0.04)


@pytest.mark.parametrize(("demo", "turns", "distance"), [("hop", 0, 0.25), ("flip", -1, -1.0)])
def test_the_lamp_hops_and_flips_and_lands_on_its_base(demo, turns, distance):
    lamp = Played("lamp", demo)
    ((start, end),) = spells(lamp.airborne, 20)
    assert lamp.tilts[-1] == pytest.approx(2 * np.pi * turns, abs=0.02)
    assert lamp.centres[-1, 2] > distance
    assert lamp.touched() == {"base"}
    flight = lamp.centres[start + 1 : end - 1]
    assert np.diff(flight, 2, axis=0).mean(axis=0) / TICK**2 == pytest.approx((0, -9.81, 0), abs=0.02)


def test_the_cat_bounds():
    cat = Played("cat", "bound")
    assert cat.centres[-1, 2] > 4.0
    assert cat.touched() == {"left_forearm", "right_forearm", "left_shin", "right_shin"}
    fore, hind = cat.on("forearm"), cat.on("shin")
    for phase in (cat.airborne, fore & ~hind, hind & ~fore):
        assert len(spells(phase, 2)) >= 8


@pytest.mark.parametrize("demo", ["steps", "walk"])
def test_the_biped_takes_ten_steps_by_key_and_by_lean(demo):
    biped = Played("biped", demo)
    positions = biped.puppet.take().world_positions()
    lead = positions[:, biped.names.index("left_foot"), 2] - positions[:, biped.names.index("right_foot"), 2]
    assert len(spells(lead > 0.25, 3)) >= 5 and len(spells(lead < -0.25, 3)) >= 5
    assert biped.centres[-1, 2] > 4.0 and biped.centres[:, 1].min() > 0.85
    assert biped.touched() == {"left_foot", "right_foot"}


def test_the_biped_long_jumps_and_stays_on_his_feet():
    biped = Played("biped", "long_jump")
    ((start, end),) = spells(biped.airborne, 15)
    feet = biped.puppet.take().world_positions()[:, biped.names.index("left_foot"), 2]
    assert feet[end + 1] - feet[start] > 1.0
    assert biped.touched() == {"left_foot", "right_foot"}
    assert biped.centres[-1, 1] > 0.9


def test_the_biped_swings_from_the_bar_and_lets_go():
    biped = Played("biped", "swing")
    ((start, end),) = spells(biped.hands == 2)
    _, up, along = biped.puppet.figure.bars[0]
    hanging = biped.centres[start:end]
    angles = np.degrees(np.arctan2(hanging[:, 2] - along, up - hanging[:, 1]))
    assert np.abs(angles[:50]).max() < 20 and angles.min() < -30 and angles.max() > 30
    assert biped.airborne[start + 25 : end].all()
    assert biped.touched() == {"left_foot", "right_foot"} and biped.centres[-1, 1] > 0.9


@pytest.mark.parametrize(("demo", "way"), [("dive_left", 1), ("dive_right", -1)])
def test_the_keeper_dives_to_either_side(demo, way):
    keeper = Puppet(load_figure("keeper"))
    keeper.replay(demo)
    positions = keeper.take().world_positions()
    assert (way * positions[:, h.HAND, 0]).max() > 2.0
    assert positions[-1, h.HIPS, 1] < 0.3
    assert not keeper.body.simulation.outside_impulse.any()


def test_the_keepers_hands_follow_the_pointer_when_he_reaches():
    keeper = Puppet(load_figure("keeper"))
    plain = keeper.copy()
    for tick in range(50):
        pointer = (0.4 * min(tick / 30, 1), 0.0)
        keeper.step(pointer, ["e"])
        plain.step(pointer)

    def misses(puppet):
        return [np.linalg.norm(arm.hand - arm.pivots[0] - (0.32, 0, 0.35)) for arm in puppet.body.arms()]

    assert misses(keeper)[0] < 0.06 and min(misses(plain)) > 0.15


def test_a_lagging_joint_gets_the_pointer_late(tmp_path):
    lamp = Puppet(load_figure(edited(tmp_path, "lamp", "[poses.bow]", "lag = { upper = 0.4 }\n[poses.bow]")))
    prompt, folds = Puppet(load_figure("lamp")), []
    for _ in range(50):
        lamp.step((0.0, -0.3))
        prompt.step((0.0, -0.3))
        folds.append(np.degrees([lamp.body.angles[1], prompt.body.angles[1]]))
    late, early = (np.array(folds) > 80).argmax(axis=0)
    assert (late - early) * TICK == pytest.approx(0.4, abs=0.03)
    assert lamp.body.angles == pytest.approx(prompt.body.angles, abs=0.01)


def test_a_figure_can_stand_a_box_in_the_way(tmp_path):
    lamp = Puppet(load_figure(edited(tmp_path, "lamp", "start =", "boxes = [[0.22, 2, 1]]\nstart =")))
    lamp.replay("hop")
    assert lamp.body.centre[2] < 0.15


@pytest.mark.parametrize("name", ["lamp", "keeper"])
def test_checkpoints_and_rewinding_repeat_the_past_exactly(name):
    session = Session(Puppet(load_figure(name)), speed=0.25)
    session.advance(5.0)
    assert session.puppet.time == 0.0
    session.point((0.2, -0.4))
    session.advance(4.0)
    assert session.puppet.time == pytest.approx(1.0)
    session.mark()
    takes = []
    for go_back in (session.rewind, session.back, session.restart):
        session.point((-0.3, 0.2))
        session.advance(4.0)
        takes.append(session.puppet.take().world_positions())
        go_back()
        assert session.puppet.time == pytest.approx(0.0 if go_back == session.restart else 1.0)
    assert np.abs(takes[0][-1] - takes[0][50]).max() > 0.05
    assert takes[1] == pytest.approx(takes[0], abs=1e-6) and takes[2] == pytest.approx(takes[0], abs=1e-6)


def test_every_take_that_is_left_can_be_brought_back():
    session = Session(Puppet(load_figure("lamp")), speed=1.0)
    session.mark()
    for seconds, leave in ((0.2, session.restart), (0.4, session.back), (0.6, lambda: session.show("hop"))):
        session.point((0.2, -0.4))
        session.advance(seconds)
        leave()
    session.advance(1.0)
    assert session.last_played.time == pytest.approx(0.6)  # The demo is not the user's.
    for seconds in (0.6, 0.4, 0.2, 0.6):
        session.bring_back()
        assert session.puppet.time == pytest.approx(seconds)


def test_a_shown_demo_is_the_replayed_one():
    lamp = Puppet(load_figure("lamp"))
    session = Session(lamp)
    session.show("flip")
    session.advance(60.0)
    lamp.replay("flip")
    assert (session.puppet.take().rotations == lamp.take().rotations).all()


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "cat.toml").write_bytes(built_in_text("cat").replace("\n", "\r\n").encode("utf-16"))
    ours, theirs = load_figure("cat"), load_figure(tmp_path / "cat.toml")
    assert (theirs.links, theirs.help, theirs.keys) == (ours.links, ours.help, ours.keys)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "version is 2"),
        ("version = 1", "", "version is missing"),
        ("version = 1", "version = ", "is not TOML"),
        ("mass = 0.6", "mass = 0", "links.base.mass must be between"),
        ("mass = 0.6", "weight = 0.6", "links.base.weight is not a setting"),
        ('parent = "base"', 'parent = "foot"', "links.lower.parent cannot be 'foot'. Use one of: base"),
        ("at = [0, 0.05]", "at = [0, nan]", r"links.base.at must be numbers, written as \[forward, up\]"),
        ("rods = [[0, 0.05, 0, 0.35, 0.016]]", "rods = [0, 0.05, 0, 0.35, 0.016]", "links.lower.rods must"),
        ("range = [-85, 70]", "range = [70, -85]", "least angle first"),
        ("x = { lower = 40 }", "x = { knee = 40 }", "poses.play.x.knee .* Use lower, upper"),
        ("x = { lower = 40 }", "x = 40", "poses.play.x must be a table"),
        ("ease = 0.4", 'then = "next"', "would never end"),
        ("ease = 0.4", "until = { seconds = 1 }", "must name the pose"),
        ('b = "bow"', 'b = "dance"', "keys.b cannot be 'dance'"),
        ('b = "bow"', 'f1 = "bow"', "Use a letter"),
        ('start = "play"', 'start = "play"\nbody = "keeper"', "links does not go with"),
        ("seconds = 2.3", 'seconds = 2.3\nkeys = [[1, "q"]]', "demos.hop.keys cannot be 'q'"),
    ],
)
def test_a_mistake_in_a_file_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        load_figure(edited(tmp_path, "lamp", old, new))
