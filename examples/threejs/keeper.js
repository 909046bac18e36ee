// Plays a pack: times a save, then chains the get-up, the shuffle home and the idle.
import { AnimationMixer, MathUtils, Object3D, PropertyBinding, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const HURRY = 1.35; // The most by which a wind-up is sped up. A flight never is: it would break gravity.
const FADE = 0.12; // s out of the idle, which a save may interrupt at any frame
const HOME = 0.05; // m from the middle of the goal line within which he stays put

export async function loadKeeper(folder) {
  const response = await fetch(`${folder}/keeper.json`);
  if (!response.ok) throw new Error("Make one with: cleansheet pack -o examples/threejs/pack");
  const index = await response.json();
  if (index.version !== 1) throw new Error(`This page reads version 1 of the index, not ${index.version}.`);
  return new Keeper(index, await new GLTFLoader().loadAsync(`${folder}/${index.glb}`));
}

export class Keeper {
  constructor(index, gltf) {
    this.index = index;
    this.object = gltf.scene;
    this.object.traverse(part => Object.assign(part, { castShadow: true, frustumCulled: false }));
    this.mixer = new AnimationMixer(this.object);
    this.actions = new Map(gltf.animations.map(clip => [clip.name, this.mixer.clipAction(clip)]));
    this.palms = Object.values(index.palms).map(palm => this.#socket(palm));
    this.hold = this.#socket(index.hold);
    this.reset();
  }

  /** Put him on his line, in the set position. */
  reset() {
    this.place = new Vector3(); // Where the clip that is playing began.
    this.coming = this.fading = null;
    this.move = this.#after("set", 0);
    this.update(0);
  }

  get ready() {
    return this.move.kind === "idle" && !this.coming;
  }

  get holding() {
    return this.move.to.endsWith("_holding");
  }

  clips(kind) {
    return this.index.clips.filter(clip => clip.kind === kind);
  }

  bone(name) {
    return this.object.getObjectByName(PropertyBinding.sanitizeNodeName(name));
  }

  /** The fewest seconds in which a blend from `pick` gets to its contact. */
  quickest(parts) {
    const { windUp, air } = timing(parts);
    return windUp / HURRY + air;
  }

  /** Make the contact of a blend from `pick` in `seconds`, or as soon after as he can. */
  save(parts, seconds) {
    const { windUp, air } = timing(parts);
    const left = Math.max(seconds, this.quickest(parts));
    const rate = Math.max(windUp / (left - air), 1);
    // The clips of a blend share one clock, which is zero at the contact.
    this.coming = {
      ...blendOf(parts.map(part => ({ ...part, zero: part.clip.contact }))),
      time: -left,
      start: -air - windUp / rate,
      clock: time => (time > -air ? time : (time + air) * rate - air),
    };
  }

  update(dt) {
    for (const move of [this.move, this.coming, this.fading]) if (move) move.time += dt;
    if (this.coming && this.coming.time >= this.coming.start) {
      [this.fading, this.move, this.coming] = [this.move, this.coming, null];
    }
    // Each clip ends in the very pose in which the next starts, so a cut is all that it takes.
    while (this.move.time >= this.move.length) {
      this.place.add(this.move.end);
      this.move = this.#after(this.move.to, this.move.time - this.move.length);
    }
    const share = this.fading ? MathUtils.smoothstep(this.move.time - this.move.start, 0, FADE) : 1;
    if (share === 1) this.fading = null;
    this.#pose([[this.move, share], ...(this.fading ? [[this.fading, 1 - share]] : [])]);
  }

  #after(pose, time) {
    const next = this.index.clips.find(clip => clip.from === pose && ["get_up", "let_go"].includes(clip.kind));
    const parts = next ? [{ clip: next, weight: 1 }] : this.#stepsHome();
    return { ...blendOf(parts), time };
  }

  /** The shuffle that leaves him nearest home, shortened by blending in its own first frame. Or the idle. */
  #stepsHome() {
    const idle = this.clips("idle").find(clip => clip.from === "set");
    let [best, least] = [[{ clip: idle, weight: 1 }], this.place.length() - HOME];
    for (const clip of this.clips("shuffle")) {
      const step = new Vector3(...clip.end);
      const weight = MathUtils.clamp(-this.place.dot(step) / step.lengthSq(), 0, 1);
      const left = step.multiplyScalar(weight).add(this.place).length();
      if (left < least - 1e-6) {
        [best, least] = [[{ clip, weight }, { clip: idle, weight: 1 - weight, still: true }], left];
      }
    }
    return best;
  }

  #pose(moves) {
    const playing = new Set();
    this.object.position.copy(this.place);
    for (const [move, share] of moves) {
      for (const { clip, weight, zero = 0, still } of move.parts) {
        const time = still ? 0 : MathUtils.clamp(move.clock(move.time) + zero, 0, clip.duration);
        const action = this.actions.get(clip.name).play();
        Object.assign(action, { paused: true, time, weight: weight * share });
        playing.add(action);
        if (clip.travel) this.object.position.addScaledVector(travel(clip, time * this.index.fps), action.weight);
      }
    }
    for (const action of this.playing ?? []) if (!playing.has(action)) action.stop();
    this.playing = playing;
    this.mixer.update(0);
    this.object.updateMatrixWorld(true);
  }

  #socket({ bone, offset }) {
    const socket = new Object3D();
    socket.position.set(...offset);
    this.bone(bone).add(socket);
    return socket;
  }
}

function blendOf(parts) {
  const end = new Vector3();
  for (const { clip, weight } of parts) end.addScaledVector(new Vector3(...clip.end), weight);
  const length = Math.max(...parts.map(({ clip, zero = 0, still }) => (still ? 0 : clip.duration - zero)));
  return { parts, end, length, kind: parts[0].clip.kind, to: parts[0].clip.to, clock: time => time };
}

/** The seconds before the contact that he spends on the ground, and then in the air. */
function timing(parts) {
  const [{ clip }] = parts;
  const air = Math.max(clip.contact - (clip.take_off ?? clip.contact), 0);
  return { windUp: Math.max(...parts.map(part => part.clip.contact)) - air, air };
}

/** In an in-place pack, how far he has gone by a fractional frame. */
function travel(clip, frame) {
  const before = Math.min(Math.floor(frame), clip.travel.length - 2);
  const [from, to] = clip.travel.slice(before, before + 2).map(([x, z]) => new Vector3(x, 0, z));
  return from.lerp(to, frame - before);
}
