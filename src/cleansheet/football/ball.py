"""The ball: what air and turf do to it, and how it comes off a surface.

A ball's state is one writable (3, 3) array with the rows `POSITION`, `VELOCITY` and `SPIN` (rad/s).
Inside kernels it is a `Ball`, the same three rows as tuples.
"""

import math

from cleansheet.geometry import trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

Ball = tuple[Vec, Vec, Vec]
POSITION, VELOCITY, SPIN = range(3)

RADIUS = 0.11  # m, size 5.
MASS = 0.43  # kg
INERTIA = 2.0 / 3.0  # In units of MASS * RADIUS²: a thin shell.
GRAVITY = 9.81  # m/s²
AIR_DENSITY = 1.2  # kg/m³, at sea level and 20 °C.
AIR = 0.5 * AIR_DENSITY * math.pi * RADIUS**2 / MASS  # 1/m: times a coefficient and speed², an acceleration.

# Drag coefficients on either side of the drag crisis, and their rise with spin (Goff and Carré 2010).
SLOW_DRAG, FAST_DRAG = 0.501, 0.155
CRISIS_SPEED, CRISIS_WIDTH = 12.19, 1.309  # m/s
SPIN_DRAG, SPIN_DRAG_POWER = 0.4127, 0.3056
# The lift coefficient is Sp / (LIFT_BASE + LIFT_SATURATION * Sp): a fit to Asai et al. 2007.
LIFT_BASE, LIFT_SATURATION = 0.49, 2.0

TURF_RESTITUTION = 0.62  # FIFA's rebound limits for turf come to between 0.57 and 0.68.
TURF_FRICTION = 0.6  # Assumed: dry grass.
ROLLING_DRAG = 0.7  # m/s², assumed: a ball rolling at 3 m/s stops in about 6 m.
PIVOT_DRAG = 30.0  # rad/s², assumed: how fast grass stops a spin about the vertical.
SETTLE_SPEED = 0.3  # m/s: a slower impact would hop under 5 mm, and does not rebound.
MAX_STEP = 1.0 / 60.0  # s: longer steps are divided.


@kernel
def read(state: Floats) -> Ball:
    return vec.at(state, POSITION), vec.at(state, VELOCITY), vec.at(state, SPIN)


@kernel
def write(state: Floats, ball: Ball) -> None:
    for row in range(3):
        vec.put(state, row, ball[row])


@kernel
def acceleration(velocity: Vec, spin: Vec) -> Vec:
    """Gravity, drag and Magnus lift, continuous in both arguments so that aiming converges."""
    speed = vec.length(velocity)
    swerve = vec.scale(vec.cross(spin, velocity), RADIUS)
    spin_ratio = vec.length(swerve) / (speed * speed + 1e-12)  # Sp, of the spin across the path.
    fast = vec.clamp(
        SPIN_DRAG * math.exp(SPIN_DRAG_POWER * math.log(spin_ratio + 1e-30)), FAST_DRAG, SLOW_DRAG
    )
    drag = fast + (SLOW_DRAG - fast) / (1.0 + math.exp((speed - CRISIS_SPEED) / CRISIS_WIDTH))
    slowed = vec.step((0.0, -GRAVITY, 0.0), velocity, -AIR * drag * speed)
    return vec.step(slowed, swerve, AIR / (LIFT_BASE + LIFT_SATURATION * spin_ratio))


@kernel
def fly(ball: Ball, dt: float) -> Ball:
    """The ball after one short step through the air, by Kutta's third-order rule."""
    position, velocity, spin = ball
    first = acceleration(velocity, spin)
    middle = acceleration(vec.step(velocity, first, 0.5 * dt), spin)
    last = acceleration(vec.step(velocity, vec.lerp(first, middle, 2.0), dt), spin)
    return (
        vec.step(position, vec.step(velocity, vec.step(first, middle, 2.0), dt / 6.0), dt),
        vec.step(velocity, vec.step(vec.add(first, last), middle, 4.0), dt / 6.0),
        spin,
    )


@kernel
def push(ball: Ball, normal: Vec, surface_velocity: Vec, gain: float, friction: float) -> Ball:
    """The ball after a surface adds `gain` m/s along its `normal`, and grips it as far as friction allows."""
    position, velocity, spin = ball
    skin_velocity = vec.step(velocity, vec.cross(spin, normal), -RADIUS)
    slip = vec.reject(vec.sub(skin_velocity, surface_velocity), normal)
    grip = vec.scale(vec.unit(slip), -min(vec.length(slip) / (1.0 + 1.0 / INERTIA), friction * gain))
    return (
        position,
        vec.step(vec.add(velocity, grip), normal, gain),
        vec.step(spin, vec.cross(grip, normal), 1.0 / (INERTIA * RADIUS)),
    )


@kernel
def bounce(ball: Ball) -> Ball:
    """The ball just after it lands on the turf."""
    closing = max(-ball[VELOCITY][1], 0.0)
    restitution = TURF_RESTITUTION if closing > SETTLE_SPEED else 0.0
    return push(ball, vec.Y, vec.ZERO, (1.0 + restitution) * closing, TURF_FRICTION)


@kernel
def travel(ball: Ball, dt: float) -> tuple[Ball, float]:
    """The ball flown or rolled for `dt`, or until it lands if that is sooner, and the time that took."""
    height, rise = max(ball[POSITION][1] - RADIUS, 0.0), ball[VELOCITY][1]
    flown = fly(ball, dt)
    if flown[POSITION][1] >= RADIUS:
        return flown, dt
    if height < 1e-9 and abs(rise) < 1e-9:
        return _roll(ball, flown, dt), dt
    # The height is a parabola over so short a time. Of the root's two forms, take the one that is stable.
    fall = 2.0 * (height + rise * dt - (flown[POSITION][1] - RADIUS)) / (dt * dt)
    impact = math.sqrt(max(rise * rise + 2.0 * fall * height, 0.0))
    landing = (rise + impact) / fall if rise > 0.0 else 2.0 * height / (impact - rise + 1e-12)
    landing = vec.clamp(landing, 0.0, dt)
    position, velocity, spin = fly(ball, landing)
    return (
        (position[0], RADIUS, position[2]),
        (velocity[0], min(velocity[1], 0.0), velocity[2]),
        spin,
    ), landing


@kernel
def coast(ball: Ball, dt: float) -> Ball:
    """The ball after one short step of air and turf, with any bounce."""
    while dt > 0.0:
        ball, taken = travel(ball, dt)
        dt -= taken
        if dt > 0.0:
            ball = bounce(ball)
    return ball


@kernel
def rolling_spin(velocity: Vec) -> Vec:
    """The spin of a ball that rolls on the turf at `velocity`."""
    return vec.scale(vec.cross(vec.Y, velocity), 1.0 / RADIUS)


@kernel
def pieces(dt: float) -> int:
    """Into how many equal steps `dt` must be divided."""
    return math.ceil(dt / MAX_STEP - 1e-6) if dt > MAX_STEP else 1


@kernel
def _roll(ball: Ball, flown: Ball, dt: float) -> Ball:
    """The turf takes back the fall that `flown` made, so the ball skids, then rolls, then stops."""
    _, velocity, spin = push(flown, vec.Y, vec.ZERO, max(-flown[VELOCITY][1], 0.0), TURF_FRICTION)
    velocity = vec.reject(velocity, vec.Y)
    speed = max(vec.length(velocity), RADIUS * trig.hypot(spin[0], spin[2]))
    kept = 1.0 - ROLLING_DRAG * dt / speed if speed > ROLLING_DRAG * dt else 0.0
    velocity = vec.scale(velocity, kept)
    pivot = spin[1] - vec.clamp(spin[1], -PIVOT_DRAG * dt, PIVOT_DRAG * dt)
    x, _, z = vec.step(ball[POSITION], vec.add(ball[VELOCITY], velocity), 0.5 * dt)
    return (x, RADIUS, z), velocity, (spin[0] * kept, pivot, spin[2] * kept)
