// Types for cleansheet.mjs. Metres and seconds; right-handed with Y up, as in glTF and three.js.

// @ts_names

export type Vector = ArrayLike<number> | { x: number; y: number; z: number };
/** Bytes, or where to fetch them. In Node a path will do. */
export type Source = ArrayBuffer | ArrayBufferView | URL | string;

/** By default it loads the two files that lie beside this module. */
export function load(sources?: { wasm?: Source; asset?: Source }): Promise<Runtime>;

/** Whatever threw it has changed nothing. */
export class KeeperError extends Error {
  /** A `cs_status` of the C interface, or -1. */
  status: number;
}

export interface Runtime {
  /** The names of the nodes of keeper.glb that a pose moves. three.js keeps each in `userData.name`. */
  readonly bones: readonly string[];
  /** A new keeper. What is left out is as he was exported. */
  keeper(options?: KeeperOptions): Keeper;
}

export interface KeeperOptions {
  /** A name, or a number from 0 (beginner) through 1 (pro) to 1.5. */
  level?: LevelName | number;
  /** Any of these in place of the level's. */
  skill?: { reaction?: number; reading?: number; handError?: number; handling?: number; athleticism?: number };
  goal?: { width?: number; height?: number; penaltySpot?: number; area?: number };
  /** Metres by which each hand is sent wide of its target. */
  offset?: number;
  /** The middle of the goal line: the origin by default. */
  at?: Vector;
  /** From there toward the field: +Z by default. */
  facing?: Vector;
  /** One seed gives one game. */
  seed?: number;
}

export interface Player {
  position: Vector;
  velocity?: Vector;
  opponent?: boolean;
  hasBall?: boolean;
}

export interface Keeper {
  /** Play on for `dt` seconds, in which your game has moved the centre of its ball to `ball`. */
  step(dt: number, game: { ball: Vector; velocity?: Vector; players?: Player[]; mayHandle?: boolean }): Frame;
  /**
   * `go`, `dive`, `roll`, `throw`, `punt` and `kick` need `to`. A `penalty` or a `shot` is kicked `after` so many
   * seconds. It throws if he cannot obey, and gives false if `to` is beyond him and he only does his best.
   */
  order(order: OrderName, details?: { to?: Vector; after?: number }): boolean;
  snapshot(): Uint8Array;
  /** It throws for a snapshot of another export, skill or goal. */
  restore(snapshot: Uint8Array): void;
}

export interface Frame {
  time: number;
  /** Your own, unless he has `touched` it. Copy both back. */
  ball: [number, number, number];
  ballVelocity: [number, number, number];
  /** x, y, z, w. While he holds the ball it turns with his hands. */
  ballRotation: [number, number, number, number];
  touched: boolean;
  held: boolean;
  activity: ActivityName;
  events: KeeperEvent[];
  /** For each of `Runtime.bones`, 3 and 4 numbers in its parent's frame. Leave the model's own node unmoved. */
  pose: { translations: Float64Array; rotations: Float64Array };
}

export interface KeeperEvent {
  kind: EventName;
  time: number;
  /** The ball's centre. */
  position: [number, number, number];
  /** Of the impact, in m/s. */
  speed: number;
  /** For a touch. */
  part: PartName | null;
}
