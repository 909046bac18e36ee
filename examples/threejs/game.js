// The rules: one shot after another at an exported keeper, and a way back in time. No DOM is needed.
import { Vector3 } from "three";
import { Ball, HEIGHT, RADIUS, WIDTH } from "./ball.js";

export const RATE = 120; // ticks a second
const RUN_UP = 0.5; // s from asking for a penalty to the kick, in which he may guess
const LONGEST_SHOT = 4; // s
const PAUSE = 2.2; // s from a result to the next ball, or until he is up
const LONGEST_PAUSE = 5; // s
const MEMORY = 8 * RATE; // ticks that can be rewound
const CHECKPOINT = 12; // ticks between snapshots. Those between are played again.
const PENALTY_SPOT = [0, 11];
const OPEN_PLAY = [[0, 18], [-7, 15], [5, 21.5], [9, 13], [-3, 13], [-10, 19], [3, 15]]; // x, z

export class Game {
  #keeper;
  #history = [];
  #owed = 0; // ticks

  /** `runtime` is from the export's `load()`. With a `spot` (x, z), every shot of open play is from there. */
  constructor(runtime, { level = "pro", penalties = false, seed = 0, spot } = {}) {
    this.#keeper = runtime.keeper({ level, seed, goal: { width: WIDTH, height: HEIGHT, penaltySpot: PENALTY_SPOT[1] } });
    this.penalties = penalties;
    this.spots = penalties ? [PENALTY_SPOT] : spot ? [spot] : OPEN_PLAY;
    // All that changes is in `state`, the ball and the keeper, so those three are a checkpoint.
    this.state = { tick: 0, round: -1, goals: 0, saves: 0, misses: 0, shot: null, frame: null };
    this.#tee();
    this.#tick();
    this.#remember();
  }

  /** Where this round's ball was put. */
  get spot() {
    const [x, z] = this.spots[this.state.round % this.spots.length];
    return new Vector3(x, RADIUS, z);
  }

  /** The first tick that `seek` can reach. */
  get earliest() {
    return this.#history[0].state.tick;
  }

  /** Shoot at (x, y) on the goal line, at `speed` m/s. Returns false if this ball is already taken. */
  shoot(x, y, speed, curl = 0) {
    if (this.state.shot) return false;
    if (this.penalties) this.#keeper.order("penalty", { after: RUN_UP });
    const kick = this.state.tick + (this.penalties ? RUN_UP * RATE : 0);
    this.state.shot = { x, y, speed, curl, kick, part: null, result: null, decided: null };
    this.#remember();
    return true;
  }

  update(dt) {
    while (this.#history.at(-1).state.tick > this.state.tick) this.#history.pop();
    for (this.#owed += dt * RATE; this.#owed > 1 - 1e-6; this.#owed--) {
      this.#tick();
      if (this.state.tick % CHECKPOINT === 0) this.#remember();
    }
  }

  /** Go to a tick from `earliest` to `latest`. What came after it is kept until the game is played on. */
  seek(tick) {
    tick = Math.max(this.earliest, Math.min(Math.round(tick), this.latest));
    const { state, ball, snapshot } = this.#history.findLast(({ state }) => state.tick <= tick);
    const { latest } = this;
    [this.state, this.ball] = [copy(state), ball.clone()];
    this.#keeper.restore(snapshot);
    while (this.state.tick < tick) this.#tick();
    this.latest = latest;
  }

  #remember() {
    const { state } = this;
    const past = this.#history.filter(({ state: { tick } }) => tick < state.tick);
    this.#history = past.slice(Math.max(past.findLastIndex(({ state: { tick } }) => tick <= state.tick - MEMORY), 0));
    this.#history.push({ state: copy(state), ball: this.ball.clone(), snapshot: this.#keeper.snapshot() });
    this.latest = state.tick;
  }

  #tee() {
    this.state.round++;
    this.state.shot = null;
    this.ball = new Ball(this.spot); // He sees that it has jumped, and lets go of the old one.
    this.#keeper.order(this.penalties ? "stay" : "play");
  }

  #tick() {
    const { state, ball } = this, { shot } = state;
    if (state.tick === shot?.kick) ball.kick(new Vector3(shot.x, shot.y, 0), shot.speed, shot.curl);
    const kicked = shot !== null && state.tick >= shot.kick;
    if (kicked) ball.move(1 / RATE);

    const players = [{ position: this.spot.setY(0), hasBall: !kicked }];
    const frame = this.#keeper.step(1 / RATE, { ball: ball.position, velocity: ball.velocity, players });
    if (frame.touched) {
      ball.position.fromArray(frame.ball);
      ball.velocity.fromArray(frame.ballVelocity);
      ball.curl = 0;
    }
    if (frame.held) ball.rotation.fromArray(frame.ballRotation);
    state.frame = frame;
    this.latest = ++state.tick;

    if (!kicked) return;
    if (!shot.result) return this.#judge(shot, frame);
    const waited = (state.tick - shot.decided) / RATE;
    if (waited > (["set", "shuffle", "walk", "run"].includes(frame.activity) ? PAUSE : LONGEST_PAUSE)) this.#tee();
  }

  #judge(shot, frame) {
    const { state, ball } = this;
    shot.part ??= frame.events.find(event => event.part)?.part ?? null;
    const cleared = (shot.part || ball.hitFrame) && ball.velocity.z > 0 && ball.position.z > 3;
    if (ball.over && ball.inGoal) shot.result = "goal";
    else if (frame.held) shot.result = "caught";
    else if (ball.over || cleared || state.tick - shot.kick > LONGEST_SHOT * RATE) {
      if (shot.part) shot.result = /palm|fingers/.test(shot.part) ? "parried" : "blocked";
      else shot.result = ball.hitFrame ? "woodwork" : "wide";
    } else return;
    shot.decided = state.tick;
    state[{ goal: "goals", woodwork: "misses", wide: "misses" }[shot.result] ?? "saves"]++;
  }
}

/** A frame is never changed, so copies can share it. */
function copy(state) {
  return { ...state, shot: state.shot && { ...state.shot } };
}
