"""How a person reads each quality measure."""

UNITS = {
    "gravity": (1.0, " m/s²"),
    "skate": (100.0, "%"),
    "penetration": (100.0, " cm"),
    "stretch": (1000.0, " mm"),
    "hip_speed": (1.0, " m/s"),
    "pop": (100.0, " cm"),
    "grip": (100.0, " cm"),
}
"""The factor from SI, and the unit as it follows a number."""


def with_unit(name: str, value: float) -> str:
    factor, unit = UNITS[name]
    return f"{round(factor * value, 2) + 0.0:g}{unit}"
