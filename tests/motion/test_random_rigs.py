"""Whatever a rig is called and however it is built, it is mapped rightly or refused with a cause."""

import numpy as np
import pytest
from motion.figures import Figure
from motion.rigs import reshaped

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions as q
from cleansheet.motion import humanoid as h
from cleansheet.motion.fitting import character_rig, fit_shape
from cleansheet.motion.trial import doubts

CONVENTIONS = ("mixamo", "unreal", "unity", "vrm", "daz", "rokoko", "xsens", "biped")
CHECKED = ("Head", *(s + p for s in h.SIDES for p in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")))
RIGS = 100


def add_extras(figure, random):
    def sometimes():
        return random.random() < 0.35

    plaits, twists, wings, skirt, targets = (sometimes() for _ in range(5))
    links, link = random.integers(2, 8), random.uniform(0.08, 0.2)
    for side, out in zip(h.SIDES, h.OUTWARD, strict=True):
        if plaits:
            figure.chain(f"Plait{side}", "Head", (0.11 * out, 0.15, -0.05), (0.03 * out, -link, -0.01), links)
        if wings:
            figure.chain(f"Flap{side}", "Spine2", (0.06 * out, 0.05, -0.14), (link * out, 0.1, -0.1), 3)
        if skirt:
            figure.chain(f"Hem{side}", "Hips", (0.17 * out, 0.0, 0.0), (0.04 * out, -0.15, 0.0), 3)
        if twists and figure.parents[figure.roles[side + "Hand"]] == figure.roles[side + "ForeArm"]:
            figure.between(f"Twist{side}", side + "ForeArm", side + "Hand")
        if targets:
            figure.joint(f"Target{side}", -1, figure.at(side + "Foot"))
    if sometimes():
        figure.chain("Train", "Spine2", (0.0, 0.1, -0.16), (0.0, -0.25, -0.03), 4)
    if sometimes():
        figure.chain("Rudder", "Hips", (0.0, -0.05, -0.13), (0.0, -0.1, -link), links)
    if sometimes():
        hand = random.choice(["LeftHand", "RightHand"])
        grip = figure.at(hand) * (1.08, 1.0, 1.0)
        joint = (
            figure.joint("Thing", figure.roles[hand], grip) if random.random() < 0.5 else figure.roles[hand]
        )
        figure.box(
            joint, grip - (0.02, 0.06, 0.1), np.add(grip, (0.02, 0.02, 0.9)), random.choice(["Body", "Cube"])
        )


def random_character(seed):
    random = np.random.default_rng(seed)
    model = reshaped(**{part: random.uniform(0.7, 1.3) for part in ("legs", "arms", "trunk", "shoulders")})
    figure = Figure.of(random.choice(CONVENTIONS), model)
    add_extras(figure, random)
    naming = random.choice(["plain", "prefixed", "from the front", "nameless", "nameless"])
    if naming == "prefixed":
        figure.names = [f"Hero_{name}_{index:02}" for index, name in enumerate(figure.names)]
    elif naming == "from the front":
        figure.name_sides_from_the_front()
    elif naming == "nameless":
        figure.forget_names(random)
    turn = q.from_euler("YX", (random.uniform(-np.pi, np.pi), random.choice([0.0, 0.0, np.pi / 2])))
    size = 10 ** random.uniform(-1, 1)
    return figure, figure.character(turn=turn, size=size, random=random), size, naming


def test_a_random_rig_is_mapped_rightly_or_refused_with_a_cause():
    refused = 0
    for seed in range(RIGS):
        figure, character, size, naming = random_character(seed)
        try:
            rig = character_rig(character)
        except InputError as error:
            assert naming == "nameless" and "no joint was found for" in str(error), seed
            refused += 1
            continue
        right = figure.right_roles()
        assert {role: rig.roles.get(role) for role in CHECKED} == {role: right[role] for role in CHECKED}, (
            seed
        )
        assert doubts(rig, character) == [], seed
        assert fit_shape(character, rig).palms[:, 1] / size == pytest.approx(-0.02, abs=0.005), seed
    assert refused < 0.05 * RIGS
