// Which clips of a pack meet a ball, and with what weights. It needs only the index.
import { Line3, Triangle, Vector3 } from "three";

const ORIGIN = new Vector3();
const NEAREST = 6; // clips among which blends are tried

/**
 * The blend of `clips` whose ball is nearest to a flight. `crossing(z)` is where the flight is at depth z.
 * Returns `parts` ({clip, weight}, heaviest first), the blend's `ball`, and its distance `off` the flight.
 */
export function pick(clips, crossing, { blend = true } = {}) {
  const all = clips.map(clip => ({ clip, off: new Vector3(...clip.ball).sub(crossing(clip.ball[2])) }));
  const near = all.sort((a, b) => a.off.length() - b.off.length()).slice(0, blend ? NEAREST : 1);
  const blends = (a, b) => a.clip.neighbours.includes(b.clip.name);

  const mixes = [mix([near[0]], [1])];
  near.forEach((first, i) => {
    const around = near.slice(i + 1).filter(other => blends(first, other));
    around.forEach((second, j) => {
      const share = new Line3(first.off, second.off).closestPointToPointParameter(ORIGIN, true);
      mixes.push(mix([first, second], [1 - share, share]));
      for (const third of around.slice(j + 1).filter(other => blends(second, other))) {
        const weights = new Triangle(first.off, second.off, third.off).getBarycoord(ORIGIN, new Vector3());
        if (weights?.toArray().every(weight => weight >= 0)) {
          mixes.push(mix([first, second, third], weights.toArray()));
        }
      }
    });
  });
  // Of blends that are equally good the first, which has the nearest clips, is kept.
  return mixes.reduce((best, other) => (other.off < best.off - 1e-3 ? other : best));
}

function mix(chosen, weights) {
  const [ball, off] = [new Vector3(), new Vector3()];
  const parts = chosen.map((one, i) => {
    ball.addScaledVector(new Vector3(...one.clip.ball), weights[i]);
    off.addScaledVector(one.off, weights[i]);
    return { clip: one.clip, weight: weights[i] };
  });
  return { parts: parts.filter(part => part.weight > 0).sort((a, b) => b.weight - a.weight), ball, off: off.length() };
}
