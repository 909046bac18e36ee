// Which clips of a pack meet a ball, and with what weights. It needs only the index.
import { Line3, Triangle, Vector3 } from "three";

const ORIGIN = new Vector3();

/**
 * The blend of `clips` whose ball is nearest to a flight. `crossing(z)` is where the flight is at depth z.
 * Returns `parts` ({clip, weight}, heaviest first), the blend's `ball`, and its distance `off` the flight.
 */
export function pick(clips, crossing, { blend = true } = {}) {
  const all = clips.map(clip => ({ clip, off: new Vector3(...clip.ball).sub(crossing(clip.ball[2])) }));
  const nearest = all.reduce((a, b) => (b.off.length() < a.off.length() ? b : a));
  const blends = (a, b) => blend && a.clip.neighbours.includes(b.clip.name);
  const around = all.filter(other => blends(nearest, other));

  let best = mix([nearest], [1]);
  const consider = other => (best = other.off < best.off - 1e-6 ? other : best);
  for (const second of around) {
    const share = new Line3(nearest.off, second.off).closestPointToPointParameter(ORIGIN, true);
    consider(mix([nearest, second], [1 - share, share]));
    for (const third of around.filter(other => blends(second, other))) {
      const flat = [nearest, second, third].map(({ off }) => off);
      const weights = new Triangle(...flat).getBarycoord(ORIGIN, new Vector3())?.toArray();
      if (weights?.every(weight => weight >= 0)) consider(mix([nearest, second, third], weights));
    }
  }
  return best;
}

function mix(chosen, weights) {
  const [ball, off] = [new Vector3(), new Vector3()];
  const parts = chosen.map((one, i) => {
    ball.addScaledVector(new Vector3(...one.clip.ball), weights[i]);
    off.addScaledVector(one.off, weights[i]);
    return { clip: one.clip, weight: weights[i] };
  });
  return { parts: parts.sort((a, b) => b.weight - a.weight), ball, off: off.length() };
}
