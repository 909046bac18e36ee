// The WebAssembly side of export.py. Prints the best seconds of CPU for its steps, less those of steps of no time.
import { readFileSync } from "node:fs";

const [folder, shots, frames] = process.argv.slice(2), read = (name) => readFileSync(`${folder}/${name}`);
const c = (await WebAssembly.instantiate(read("cleansheet.wasm"))).instance.exports;

function placed(bytes) {
  const at = c.memory.grow(Math.ceil(bytes.length / 65536)) * 65536;
  new Uint8Array(c.memory.buffer).set(bytes, at);
  return at;
}

const room = (size) => placed(new Uint8Array(size)), asset = placed(read("keeper.bin"));
const state = room(Number(c.cs_state_size(asset))), setup = room(1), frame = room(1);
c.cs_default_setup(asset, setup);

function best(tape) {
  const first = placed(tape), size = tape.length / shots / frames;
  return Math.min(...Array.from({ length: 7 }, () => {
    const began = process.cpuUsage();
    for (let index = 0; index < shots * frames; index++) {
      if (index % frames === 0) c.cs_start(asset, state, setup, 0n);
      if (c.cs_step(asset, state, first + index * size, frame)) throw new Error("A step was refused.");
    }
    return process.cpuUsage(began).user / 1e6;
  }));
}

console.log(best(read("moving.bin")) - best(read("still.bin")));
