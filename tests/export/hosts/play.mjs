// The game of recorded.py, in Node.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [asset, shotsFile, resultsFile] = process.argv.slice(2);
const { load } = await import(new URL("cleansheet.mjs", pathToFileURL(asset)));
const runtime = await load({ asset: readFileSync(asset) });
const STILL = 30, FRAMES = 210, EVERY = 15, DT = 1 / 60, GRAVITY = [0, -9.81, 0];
const shots = new Float64Array(new Uint8Array(readFileSync(shotsFile)).buffer), rows = [];

for (let at = 0; at < shots.length; at += 9) {
  const [seed, level, penalty, ...kick] = shots.subarray(at, at + 9);
  const keeper = runtime.keeper({ seed, level: level < 0 ? "perfect" : level, at: [52.5, 0, 0], facing: [-1, 0, 0] });
  if (penalty) keeper.order("penalty", { after: STILL * DT });
  let ball = kick.slice(0, 3), velocity = [0, 0, 0], outcome = 0;
  for (let number = 0; number < FRAMES; number++) {
    if (number === STILL) velocity = kick.slice(3);
    if (number >= STILL) {
      ball = ball.map((x, axis) => x + velocity[axis] * DT + 0.5 * GRAVITY[axis] * DT * DT);
      velocity = velocity.map((v, axis) => v + GRAVITY[axis] * DT);
      if (ball[1] < 0.11) [ball[1], velocity[1]] = [0.11, 0.6 * Math.abs(velocity[1])];
    }
    const frame = keeper.step(DT, { ball, velocity });
    [ball, velocity] = [frame.ball, frame.ballVelocity];
    for (const event of frame.events) outcome |= event.kind === "catch" ? 2 : 1;
    if (ball[0] > 52.73 && ball[0] < 53.5 && Math.abs(ball[2]) < 3.72 && ball[1] < 2.5) outcome |= 4;
    if ((number + 1) % EVERY === 0) rows.push(frame.pose.translations, frame.pose.rotations);
  }
  rows.push(Float64Array.of(outcome));
}
writeFileSync(resultsFile, Buffer.concat(rows.map((row) => Buffer.from(row.buffer, row.byteOffset, row.byteLength))));
