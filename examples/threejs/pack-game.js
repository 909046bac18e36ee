// The rules of pack.html: one shot after another. The ball flies a parabola until it meets something; nothing steers it.
import { Line3, Vector3 } from "three";
import { NET_DEPTH, POST, goalFrame } from "./ball.js";
import { pick } from "./picking.js";

export const DISTANCE = 20; // m
const GRAVITY = new Vector3(0, -9.81, 0);
const STEP = 1 / 120; // s
const REACH = 0.15; // m between a palm and the ball within which he gets it
const LIKE = 0.7; // m within which a recorded miss stands in for a save that he has no time for
const LIMBS = [["Hips", "Head", 0.14], ...["Left", "Right"].flatMap(side =>
  [["Arm", "ForeArm"], ["ForeArm", "Hand"], ["UpLeg", "Leg"], ["Leg", "Foot"]]
    .map(([from, to]) => [side + from, side + to, 0.06]))];

const where = object => new Vector3().setFromMatrixPosition(object.matrixWorld);

export class Game {
  /** `onResult` gets caught, parried, blocked, goal, woodwork or wide, once for each shot. */
  constructor(keeper, onResult = () => {}) {
    Object.assign(this, { keeper, onResult, radius: keeper.index.ball_radius });
    const { goal, humanoid } = keeper.index;
    this.frame = goalFrame(...goal);
    this.limbs = LIMBS.filter(([from, to]) => humanoid[from] && humanoid[to])
      .map(([from, to, radius]) => [keeper.bone(humanoid[from]), keeper.bone(humanoid[to]), radius]);
    this.#tee();
  }

  /** Kick the ball so that it reaches the goal line at (x, y), at `speed` m/s toward the goal. */
  shoot(x, y, speed, options) {
    if (!this.keeper.ready) this.keeper.reset();
    this.#tee();
    const time = DISTANCE / speed;
    const from = this.ball.clone();
    const velocity = new Vector3(x, y, 0).sub(from).divideScalar(time).addScaledVector(GRAVITY, -time / 2);
    const at = t => from.clone().addScaledVector(velocity, t).addScaledVector(GRAVITY, (t * t) / 2);
    this.velocity.copy(velocity);
    this.shot = { time: 0, speed, touched: null, result: null, due: Infinity };
    const [width, height] = this.keeper.index.goal;
    if (Math.abs(x) < width / 2 && y < height) this.#choose(at, z => (DISTANCE - z) / speed, options);
  }

  update(dt) {
    while (dt > 1e-9) {
      const { shot } = this;
      // One step ends exactly at the contact, since the ball crosses a glove in a few milliseconds.
      const step = Math.min(dt, STEP, shot ? shot.due - shot.time : STEP);
      dt -= step;
      this.keeper.update(step);
      if (shot) this.#play(shot, step);
    }
  }

  #tee() {
    this.ball = new Vector3(0, this.radius, DISTANCE);
    this.velocity = new Vector3();
    this.shot = this.slack = null;
  }

  #choose(at, when, options) {
    const { keeper, shot } = this;
    const best = kind => {
      const clips = keeper.clips(kind);
      return clips.length ? pick(clips, z => at(when(z)), options) : null;
    };
    const inTime = plan => keeper.quickest(plan.parts) <= when(plan.ball.z);
    const [held, parry, miss] = ["catch", "parry", "miss"].map(best);
    const holds = shot.speed <= keeper.index.handling && held?.off < REACH + this.radius;
    const save = [holds && held, parry].find(plan => plan && inTime(plan));
    const plan = save ?? (miss?.off < LIKE ? miss : parry);
    if (!plan) return;
    const seconds = when(plan.ball.z);
    keeper.save(plan.parts, plan === miss ? Math.max(seconds, miss.parts[0].clip.contact) : seconds);
    const late = keeper.quickest((parry ?? plan).parts) - seconds;
    Object.assign(shot, { plan, late, due: save ? seconds : Infinity });
  }

  #play(shot, dt) {
    const { keeper, ball, velocity } = this;
    shot.time += dt;
    if (this.slack && keeper.holding) {
      ball.copy(where(keeper.hold)).add(this.slack.multiplyScalar(0.5 ** (dt / 0.02)));
      return;
    }
    if (this.slack) { // He rolls it out.
      this.slack = null;
      velocity.set(0, 0.8, 3.5);
    }
    ball.addScaledVector(velocity, dt).addScaledVector(GRAVITY, (dt * dt) / 2);
    velocity.addScaledVector(GRAVITY, dt);
    if (shot.time >= shot.due - 1e-9) this.#handle(shot);
    else if (shot.due === Infinity) this.#collide(shot, dt);
    if (shot.result && keeper.ready && shot.time > 3.5) this.#tee();
  }

  #handle(shot) {
    const { keeper, ball, velocity } = this;
    shot.due = Infinity;
    if (keeper.palms.every(palm => where(palm).distanceTo(ball) > REACH + this.radius)) return;
    shot.touched = keeper.holding ? "caught" : "parried";
    if (keeper.holding) {
      this.slack = ball.clone().sub(where(keeper.hold));
      velocity.set(0, 0, 0);
    } else velocity.set(ball.x / 4, 0.35, 1).setLength(0.3 * shot.speed);
    this.#decide(shot.touched);
  }

  #collide(shot, dt) {
    const { ball, velocity, radius } = this;
    const [width, height] = this.keeper.index.goal;
    for (const bar of this.frame) if (this.#bounce(bar, POST, 0.7)) shot.touched ??= "woodwork";
    for (const [from, to, thickness] of shot.result ? [] : this.limbs) {
      if (this.#bounce(new Line3(where(from), where(to)), thickness, 0.3)) shot.touched = "blocked";
    }
    if (ball.y < radius) {
      ball.y = radius;
      velocity.multiplyScalar(1 - dt).setY(0.6 * Math.abs(velocity.y));
    }
    if (shot.result === "goal") { // The net is a damped spring on whatever is outside its box.
      const room = new Vector3(width / 2 - radius, height - radius, NET_DEPTH - radius);
      const out = ball.clone().sub(ball.clone().clamp(room.clone().negate(), room));
      if (out.length() > 0) velocity.addScaledVector(out, -500 * dt).multiplyScalar(Math.exp(-45 * dt));
    } else if (ball.z < -2 * POST - radius) {
      this.#decide(Math.abs(ball.x) < width / 2 && ball.y < height ? "goal" : (shot.touched ?? "wide"));
    } else if (shot.touched && ((velocity.z > 0 && ball.z > 1) || shot.time > 3)) this.#decide(shot.touched);
  }

  #bounce(line, thickness, restitution) {
    const out = this.ball.clone().sub(line.closestPointToPoint(this.ball, true, new Vector3()));
    if (out.length() > thickness + this.radius || out.dot(this.velocity) >= 0) return false;
    out.normalize();
    this.velocity.addScaledVector(out, -(1 + restitution) * out.dot(this.velocity));
    return true;
  }

  #decide(result) {
    if (this.shot.result) return;
    this.shot.result = result;
    this.onResult(result, this.shot);
  }
}
