// The JavaScript binding, as a user meets it. EXPORTED names the folder of an export.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const folder = process.env.EXPORTED;
const { load, KeeperError } = await import(pathToFileURL(`${folder}/cleansheet.mjs`));
const asset = readFileSync(`${folder}/keeper.bin`), wasm = readFileSync(`${folder}/cleansheet.wasm`);
const runtime = await load({ wasm, asset });
const SPOT = [0, 0.11, 11];

function shoot(keeper, first, last, frame) {
  for (let number = first; number < last; number++) {
    const t = number / 60, flying = [1.5 * t, 0.11 + 6 * t - 4.9 * t * t, 11 - 10 * t];
    frame = keeper.step(1 / 60, { ball: frame?.touched ? frame.ball : flying });
  }
  return frame;
}

test("the module imports nothing", () => {
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(wasm)), []);
});

test("a snapshot rolls him back, and restores another keeper", () => {
  const keeper = runtime.keeper({ seed: 4 }), half = shoot(keeper, 0, 40), saved = keeper.snapshot();
  const end = shoot(keeper, 40, 120, half), after = keeper.snapshot();
  assert.ok(end.held);
  for (const again of [keeper, runtime.keeper({ seed: 5 })]) {
    again.restore(saved);
    assert.deepEqual(shoot(again, 40, 120, half), end);
    assert.deepEqual(again.snapshot(), after);
  }
});

test("he kicks the ball on an order, and says if the place is beyond him", () => {
  const keeper = runtime.keeper({ goal: { area: 12 } }), ball = [2, 0.11, 5.5];
  keeper.step(0.5, { ball });
  assert.throws(() => keeper.order("throw", { to: [0, 0, 20] }), /does not have the ball/);
  assert.equal(keeper.order("kick", { to: [0, 0, 110] }), false);
  assert.equal(keeper.order("kick", { to: [0, 0, 45] }), true);
  let frame;
  for (let step = 0; step < 300 && !frame?.events.length; step++) frame = keeper.step(1 / 60, { ball });
  assert.deepEqual([frame.events[0].kind, frame.activity, frame.touched], ["release", "send", true]);
  assert.ok(frame.events[0].speed > 20);
});

test("what is refused says why, and changes nothing", () => {
  const keeper = runtime.keeper();
  keeper.order("dive", { to: { x: 2, y: 0.5, z: 0 } });
  keeper.step(0.5, { ball: SPOT });
  const before = keeper.snapshot(), flipped = before.slice();
  flipped[5000] ^= 1;
  for (const [call, words] of [
    [() => keeper.step(NaN, { ball: SPOT }), /dt must be/],
    [() => keeper.step(1 / 60, { ball: [0, Infinity, 0] }), /finite/],
    [() => keeper.step(1 / 60, {}), /A vector is/],
    [() => keeper.step(1 / 60, { ball: SPOT, players: Array(33).fill({ position: SPOT }) }), /at most 32/],
    [() => keeper.order("dive", { to: [1, 1, 0] }), /not on his feet/],
    [() => keeper.order("dance"), /no order "dance"/],
    [() => keeper.restore(flipped), /cut or changed/],
    [() => keeper.restore(before.subarray(8)), /cut or changed/],
    [() => keeper.restore(runtime.keeper({ level: "amateur" }).snapshot()), /another/],
    [() => runtime.keeper({ level: "legend" }), /no level "legend"/],
    [() => runtime.keeper({ level: 2 }), /out of range/],
    [() => runtime.keeper({ goal: { width: 0 } }), /out of range/],
    [() => runtime.keeper({ skill: { speed: 1 } }), /no skill "speed"/],
    [() => runtime.keeper({ facing: [0, 1, 0] }), /along the ground/],
    [() => runtime.keeper({ seed: -1 }), /seed/],
  ]) {
    assert.throws(call, (error) => error instanceof KeeperError && words.test(error.message), String(call));
  }
  assert.deepEqual(keeper.snapshot(), before);
});

test("a damaged asset is refused", async () => {
  const garbled = Uint8Array.from(asset), later = Uint8Array.from(asset);
  garbled[70000] ^= 4;
  later[8] += 1;
  for (const [bytes, words] of [
    [asset.subarray(0, 90000), /cut short/], [garbled, /changed/], [later, /another version/], [wasm, /no keeper.bin/],
  ]) {
    await assert.rejects(load({ wasm, asset: bytes }), words);
  }
});

test("a futsal keeper, among players, and many keepers at once", () => {
  const goal = { width: 3, height: 2, penaltySpot: 6 }, keepers = Array.from({ length: 200 }, () => runtime.keeper({ goal }));
  const depth = (keeper, ball) => keeper.step(1, { ball }).pose.translations[2];
  assert.ok(Math.abs(depth(keepers[0], [0, 0.11, 6])) < 0.15 && depth(keepers[199], SPOT) > 0.3);
  const players = [{ position: SPOT, hasBall: true }], told = runtime.keeper(), activities = new Set();
  for (let t = 0; t < 0.7; t += 1 / 60) activities.add(told.step(1 / 60, { ball: [3 * t, 0.11, 11 - 12 * t], players }).activity);
  assert.ok(!activities.has("save"));
});
