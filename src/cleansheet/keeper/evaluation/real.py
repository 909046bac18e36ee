"""What professional keepers save, as (shots on target, saved), and how they dive.

The saves are counted in 1,941 men's matches of the Wyscout event data: Pappalardo et al., Scientific Data
6:236 (2019), CC BY 4.0. Wyscout's annotators tagged the zones. The suites draw on the counts of shots; the
counts of saves are only ever shown beside ours. The keeper uses neither.
"""

Count = tuple[int, int]

HEIGHTS = ("low", "mid", "high")
DISTANCES = (0.0, 6.0, 9.0, 12.0, 16.0, 20.0, 25.0, 30.0)
"""Metres from the middle of the goal at which each band starts."""

# Shots on target in each zone. The rows are `HEIGHTS`, and the columns left, centre and right.
PENALTY_ZONES = ((174, 67, 127), (81, 46, 55), (16, 30, 15))
FOOT_ZONES = {  # By the distance at which the table starts.
    0.0: ((375, 821, 347), (152, 365, 147), (51, 93, 51)),
    11.0: ((703, 1302, 655), (266, 492, 268), (77, 148, 76)),
    16.5: ((1063, 1716, 875), (512, 975, 488), (181, 388, 189)),
}
HEADERS = (274, 693, 877, 626, 64, 4, 2, 4)
"""Shots on target with the head or the body, in each band of distance."""

BY_HEIGHT: dict[str, tuple[Count, ...]] = {
    "penalties": ((368, 79), (182, 54), (61, 1)),
    "open-play": ((7857, 5562), (3665, 2811), (1254, 786)),  # With the foot only.
}
BY_DISTANCE: dict[str, tuple[Count, ...]] = {
    "open-play": (
        *((881, 195), (1594, 732), (2289, 1430), (3769, 2640)),
        *((2295, 1814), (1843, 1588), (1716, 1569), (933, 864)),
    )
}
OVERALL: dict[str, Count] = {"penalties": (611, 134), "open-play": (15320, 10832)}

TECHNIQUE = {"elbow": 29.0, "ankle": 1.16, "hips_top": 1.12, "trunk_roll": 43.0, "head_roll": 24.0}
"""Means of 34 far high dives by five keepers in Monteiro et al. (2022). Those records end in the air."""
CAPTURED = {
    "elbow": 21.0,
    "ankle": 1.26,
    "hips_top": 1.05,
    "trunk_roll": 68.0,
    "head_roll": 24.0,
    "curl": 107.0,
    "gather": 0.35,
    "rise": 1.53,
}
"""The same of Mixamo's two diving saves, which go on until he stands."""
