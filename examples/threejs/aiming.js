// From the pointer to a shot. A click is a place. A flick also has a pace, and curls if it is bent.
import { MathUtils, Plane, Raycaster, Vector2, Vector3 } from "three";
import { HEIGHT, RADIUS, WIDTH } from "./ball.js";

const { clamp, mapLinear } = MathUtils;
const SHORTEST_FLICK = 0.05; // of the window's height
const FLICK_SPEEDS = [0.3, 2.5]; // heights of the window a second
const PACES = [15, 34]; // m/s, for those
const MOST_CURL = 0.3; // rad/s
const GOAL_LINE = new Plane(new Vector3(0, 0, 1));
const TURF = new Plane(new Vector3(0, 1, 0));

/** The point over the goal line that is under the pointer. On the grass, it is where that line from `ball` leads. */
export function target({ clientX, clientY }, camera, ball) {
  const caster = new Raycaster();
  caster.setFromCamera({ x: (2 * clientX) / innerWidth - 1, y: 1 - (2 * clientY) / innerHeight }, camera);
  const point = caster.ray.intersectPlane(GOAL_LINE, new Vector3()) ?? new Vector3();
  if (point.y < 0 && caster.ray.intersectPlane(TURF, point)) {
    point.x = ball.x + ((point.x - ball.x) * ball.z) / Math.max(ball.z - point.z, 1);
  }
  return point.set(clamp(point.x, -WIDTH, WIDTH), clamp(point.y, RADIUS, 2 * HEIGHT), 0);
}

/** Calls `shoot(event, { speed, curl })` when the pointer is lifted. A click has neither of the two. */
export function onStroke(canvas, shoot) {
  let path = [];
  const note = event => path.push({ at: new Vector2(event.clientX, event.clientY).divideScalar(innerHeight), time: event.timeStamp });
  canvas.addEventListener("pointerdown", event => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    path = [];
    note(event);
  });
  canvas.addEventListener("pointermove", event => path.length && event.isPrimary && note(event));
  canvas.addEventListener("pointercancel", () => (path = []));
  canvas.addEventListener("pointerup", event => {
    if (!path.length || !event.isPrimary) return;
    note(event);
    shoot(event, flick(path));
    path = [];
  });
}

function flick(path) {
  const [first, last] = [path[0], path.at(-1)];
  const chord = last.at.clone().sub(first.at);
  if (chord.length() < SHORTEST_FLICK) return {};
  const began = path.find(({ at }) => !at.equals(first.at)); // A finger may rest before it moves.
  const seconds = Math.max((last.time - began.time) / 1000, 0.02);
  const bends = path.map(({ at }) => chord.cross(at.clone().sub(first.at)) / chord.lengthSq());
  return {
    speed: clamp(mapLinear(chord.length() / seconds, ...FLICK_SPEEDS, ...PACES), ...PACES),
    curl: clamp(2 * (Math.max(...bends) + Math.min(...bends)), -MOST_CURL, MOST_CURL),
  };
}
