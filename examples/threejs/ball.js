// The game's own ball, in metres and seconds. The goal line is at z = 0, and the field toward +Z.
import { Line3, Quaternion, Vector3 } from "three";

export const RADIUS = 0.11;
export const WIDTH = 7.32; // between the posts
export const HEIGHT = 2.44; // under the bar
export const POST = 0.06; // its radius
export const NET_DEPTH = 2;
export const BOARDS = 6; // behind the goal line

const GRAVITY = 9.81;
const DRAG = 0.013; // 1/m: times the speed squared, a deceleration
const TURF_BOUNCE = 0.6; // the share of its fall that it gets back
const TURF_GRIP = 0.12; // m/s lost along the ground for each m/s of a fall, and so also in rolling
const POST_BOUNCE = 0.7;
const NET_STIFFNESS = 500; // 1/s²
const NET_DAMPING = 45; // 1/s
const LONGEST_STEP = 1 / 480; // so that no shot passes through a post
const UP = new Vector3(0, 1, 0);

/** The axes of the two posts and the bar. */
export function goalFrame(width, height) {
  const [x, y] = [width / 2 + POST, height + POST];
  const corners = [[-x, 0], [-x, y], [x, y], [x, 0]].map(corner => new Vector3(...corner, -POST));
  return [0, 1, 2].map(i => new Line3(corners[i], corners[i + 1]));
}

const FRAME = goalFrame(WIDTH, HEIGHT);
const NET = new Vector3(WIDTH / 2 + POST, HEIGHT + POST, NET_DEPTH); // its back top corner, mirrored

export class Ball {
  velocity = new Vector3();
  rotation = new Quaternion();
  curl = 0; // rad/s by which its path turns to the left
  inGoal = false; // whether its centre has gone in between the posts
  hitFrame = false;

  constructor(position) {
    this.position = position.clone();
  }

  clone() {
    const [position, velocity, rotation] = [this.position.clone(), this.velocity.clone(), this.rotation.clone()];
    return Object.assign(new Ball(position), this, { position, velocity, rotation });
  }

  /** Whether all of it is over the goal line. */
  get over() {
    return this.position.z < -2 * POST - RADIUS;
  }

  /** Kick it at about `speed`, so that it passes through `target`. The aim is corrected by trial flights. */
  kick(target, speed, curl = 0) {
    const flight = Math.expm1(DRAG * target.distanceTo(this.position)) / (DRAG * speed);
    this.curl = curl;
    this.velocity.subVectors(target, this.position).divideScalar(flight);
    for (let trial = 0; trial < 8; trial++) {
      const ball = this.clone();
      for (let step = 0; step < 200; step++) ball.#fly(flight / 200);
      this.velocity.addScaledVector(ball.position.sub(target), -1 / flight);
    }
  }

  move(dt) {
    const steps = Math.ceil(dt / LONGEST_STEP - 1e-9);
    for (let step = 0; step < steps; step++) {
      const inFront = this.position.z > -POST;
      this.#fly(dt / steps);
      this.#meetTurf();
      if (this.position.z < 1) this.#meetGoal(dt / steps, inFront);
    }
    const axis = UP.clone().cross(this.velocity); // It only looks right: a roll, no faster than the eye follows.
    const angle = (dt * Math.min(axis.length(), 3)) / RADIUS;
    if (angle > 0) this.rotation.premultiply(new Quaternion().setFromAxisAngle(axis.normalize(), angle));
  }

  #fly(dt) {
    const { position, velocity } = this;
    position.addScaledVector(velocity, dt / 2);
    if (this.curl) velocity.applyAxisAngle(UP, this.curl * dt);
    velocity.multiplyScalar(1 - DRAG * velocity.length() * dt).y -= GRAVITY * dt;
    position.addScaledVector(velocity, dt / 2);
  }

  #meetTurf() {
    const { position, velocity } = this;
    if (position.y > RADIUS || velocity.y > 0) return;
    const [fall, along] = [-velocity.y, Math.hypot(velocity.x, velocity.z)];
    velocity.multiplyScalar(along > TURF_GRIP * fall ? 1 - (TURF_GRIP * fall) / along : 0);
    velocity.y = fall > 0.3 ? TURF_BOUNCE * fall : 0;
    position.y = RADIUS;
    this.curl = 0;
  }

  #meetGoal(dt, wasInFront) {
    const { position, velocity } = this;
    for (const bar of FRAME) {
      const out = bar.closestPointToPoint(position, true, new Vector3()).negate().add(position);
      if (out.length() < POST + RADIUS && this.#bounce(out.normalize(), POST_BOUNCE)) this.hitFrame = true;
    }
    const behind = position.z <= -POST;
    if (wasInFront || !behind) this.inGoal = behind && Math.abs(position.x) < NET.x && position.y < NET.y;
    if (!behind) return;

    if (this.inGoal) { // From within, the net is a damped spring.
      const room = NET.clone().subScalar(RADIUS);
      const out = position.clone().sub(position.clone().clamp(room.clone().negate(), room));
      if (out.length() > 0) velocity.addScaledVector(out, -NET_STIFFNESS * dt).multiplyScalar(Math.exp(-NET_DAMPING * dt));
      return;
    }
    const out = position.clone().sub(position.clone().clamp(NET.clone().negate(), NET));
    if (out.length() < RADIUS && this.#bounce(out.normalize(), 0.1)) velocity.multiplyScalar(0.6);
    if (position.z < RADIUS - BOARDS && this.#bounce(new Vector3(0, 0, 1), 0.3)) velocity.multiplyScalar(0.5);
  }

  #bounce(normal, restitution) {
    const into = normal.dot(this.velocity);
    if (into >= 0) return false;
    this.velocity.addScaledVector(normal, -(1 + restitution) * into);
    this.curl = 0;
    return true;
  }
}
