// cleansheet: a goalkeeper for your game. Written by `cleansheet export`; cleansheet.d.mts describes it.

// @js_layout

const PAGE = 65536;
const SKILLS = { reaction: "reaction", reading: "reading", handError: "hand_error", handling: "handling", athleticism: "athleticism" };
const GOAL = { width: "width", height: "height", penaltySpot: "penalty_spot", area: "area" };

export class KeeperError extends Error {
  constructor(message, status = -1) {
    super(message);
    this.name = "KeeperError";
    this.status = status;
  }
}

export async function load({
  wasm = new URL("cleansheet.wasm", import.meta.url),
  asset = new URL("keeper.bin", import.meta.url),
} = {}) {
  const [code, bytes] = await Promise.all([bytesOf(wasm), bytesOf(asset)]);
  const { instance } = await WebAssembly.instantiate(code);
  return new Runtime(new Library(instance.exports), bytes);
}

async function bytesOf(source) {
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (fs && !/^https?:/.test(source)) return fs.readFile(/^file:/.test(source) ? new URL(source) : source);
  const response = await fetch(source);
  if (!response.ok) throw new KeeperError(`Cannot load ${source}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The module's functions, and its memory, which is ours to hand out. */
class Library {
  constructor(exports) {
    this.c = exports;
    this.top = exports.__heap_base.value;
    this.reserve(0);
  }

  reserve(size) {
    const at = Math.ceil(this.top / 8) * 8, memory = this.c.memory;
    this.top = at + size;
    if (this.top > memory.buffer.byteLength) memory.grow(Math.ceil((this.top - memory.buffer.byteLength) / PAGE));
    this.bytes = new Uint8Array(memory.buffer);
    this.doubles = new Float64Array(memory.buffer);
    this.view = new DataView(memory.buffer);
    return at;
  }

  check(status) {
    if (status) throw new KeeperError(this.text(this.c.cs_message(status)), status);
  }

  text(at) {
    return new TextDecoder().decode(this.bytes.subarray(at, this.bytes.indexOf(0, at)));
  }

  integer(at) {
    return this.view.getInt32(at, true);
  }

  vector(at) {
    return [this.doubles[at / 8], this.doubles[at / 8 + 1], this.doubles[at / 8 + 2]];
  }

  putVector(at, vector) {
    const numbers = three(vector);
    for (let axis = 0; axis < 3; axis++) this.doubles[at / 8 + axis] = numbers[axis];
  }
}

function three(vector) {
  if (vector?.length === 3) return vector;
  if (vector?.z !== undefined) return [vector.x, vector.y, vector.z];
  throw new KeeperError(`A vector is [x, y, z] or { x, y, z }, not ${JSON.stringify(vector)}.`);
}

function indexOf(names, name, what) {
  if (!names.includes(name)) throw new KeeperError(`There is no ${what} ${JSON.stringify(name)}. Use ${names.join(", ")}.`);
  return names.indexOf(name);
}

class Runtime {
  #shared;

  constructor(library, bytes) {
    const { c } = library, asset = library.reserve(bytes.length);
    library.bytes.set(bytes, asset);
    library.check(c.cs_check_asset(asset, BigInt(bytes.length)));
    const count = c.cs_bone_count(asset), spare = [];
    this.bones = Object.freeze(Array.from({ length: count }, (_, bone) => library.text(c.cs_bone_name(asset, bone))));
    this.#shared = {
      library, asset, count, spare,
      setup: library.reserve(AT.setup.size),
      input: library.reserve(AT.input.size),
      frame: library.reserve(AT.frame.size),
      pose: library.reserve(8 * 7 * count),
      snapshot: library.reserve(SIZES.snapshot_size),
      forgotten: new FinalizationRegistry((state) => spare.push(state)),
    };
  }

  keeper({ level, skill = {}, goal = {}, offset, at, facing, seed = 0 } = {}) {
    const { library, asset, setup, spare, forgotten } = this.#shared, { c } = library;
    library.check(c.cs_default_setup(asset, setup));
    if (typeof level === "string") indexOf(Object.keys(LEVELS), level, "level");
    if (level !== undefined) library.check(c.cs_set_level(asset, setup, LEVELS[level] ?? level));
    for (const [given, fields, what] of [[skill, SKILLS, "skill"], [goal, GOAL, "measure of the goal"]]) {
      for (const [name, value] of Object.entries(given)) {
        indexOf(Object.keys(fields), name, what);
        library.doubles[(setup + AT.setup[fields[name]]) / 8] = value;
      }
    }
    if (offset !== undefined) library.doubles[(setup + AT.setup.offset) / 8] = offset;
    if (at !== undefined) library.putVector(setup + AT.setup.at, at);
    if (facing !== undefined) library.putVector(setup + AT.setup.facing, facing);
    if (!Number.isSafeInteger(seed) || seed < 0) throw new KeeperError(`The seed must be a whole number, 0 or more, not ${seed}.`);
    if (!spare.length) spare.push(library.reserve(Number(c.cs_state_size(asset))));
    library.check(c.cs_start(asset, spare.at(-1), setup, BigInt(seed)));
    const state = spare.pop(), keeper = new Keeper(this.#shared, state);
    forgotten.register(keeper, state);
    return keeper;
  }
}

class Keeper {
  #shared;
  #state;

  constructor(shared, state) {
    this.#shared = shared;
    this.#state = state;
  }

  step(dt, { ball, velocity, players = [], mayHandle = true } = {}) {
    const { library, asset, input, frame, pose, count } = this.#shared, { c, bytes, doubles, view } = library;
    doubles[(input + AT.input.dt) / 8] = dt;
    library.putVector(input + AT.input.ball, ball);
    library.putVector(input + AT.input.velocity, velocity ?? [0, 0, 0]);
    bytes[input + AT.input.has_velocity] = velocity != null;
    bytes[input + AT.input.may_handle] = Boolean(mayHandle);
    view.setUint32(input + AT.input.player_count, players.length, true);
    players.slice(0, SIZES.most_players).forEach((player, index) => {
      const at = input + AT.input.players + index * AT.player.size;
      library.putVector(at + AT.player.position, player.position);
      library.putVector(at + AT.player.velocity, player.velocity ?? [0, 0, 0]);
      bytes[at + AT.player.opponent] = Boolean(player.opponent ?? true);
      bytes[at + AT.player.has_ball] = Boolean(player.hasBall);
    });
    library.check(c.cs_step(asset, this.#state, input, frame));
    library.check(c.cs_pose(asset, this.#state, pose, pose + 8 * 3 * count));

    const events = [], numbers = doubles.slice(pose / 8, pose / 8 + 7 * count), turn = frame + AT.frame.ball_rotation;
    for (let index = 0; index < library.integer(frame + AT.frame.event_count); index++) {
      const at = frame + AT.frame.events + index * AT.event.size;
      events.push({
        kind: NAMES.event[library.integer(at + AT.event.kind)],
        time: doubles[(at + AT.event.time) / 8],
        position: library.vector(at + AT.event.position),
        speed: doubles[(at + AT.event.speed) / 8],
        part: NAMES.part[library.integer(at + AT.event.part)] ?? null,
      });
    }
    return {
      time: doubles[(frame + AT.frame.time) / 8],
      ball: library.vector(frame + AT.frame.ball),
      ballVelocity: library.vector(frame + AT.frame.ball_velocity),
      ballRotation: [...library.vector(turn), doubles[turn / 8 + 3]],
      touched: Boolean(bytes[frame + AT.frame.touched]),
      held: Boolean(bytes[frame + AT.frame.held]),
      activity: NAMES.activity[library.integer(frame + AT.frame.activity)],
      events,
      pose: { translations: numbers.subarray(0, 3 * count), rotations: numbers.subarray(3 * count) },
    };
  }

  order(order, { to, after = 0.5 } = {}) {
    const { library, asset } = this.#shared, kind = indexOf(NAMES.order, order, "order");
    const [x, y, z] = NEED_A_POINT.includes(order) ? three(to) : [0, 0, 0];
    const status = library.c.cs_order(asset, this.#state, kind, x, y, z, after);
    if (status !== BEYOND_HIM) library.check(status);
    return status !== BEYOND_HIM;
  }

  snapshot() {
    const { library, asset, snapshot } = this.#shared;
    library.check(library.c.cs_snapshot(asset, this.#state, snapshot));
    return library.bytes.slice(snapshot, snapshot + SIZES.snapshot_size);
  }

  restore(saved) {
    const { library, asset, snapshot } = this.#shared, size = saved instanceof Uint8Array ? saved.length : 0;
    if (size === SIZES.snapshot_size) library.bytes.set(saved, snapshot);
    library.check(library.c.cs_restore(asset, this.#state, snapshot, BigInt(size)));
  }
}
