// The ruler, markers, plots and playhead. Joined with edits.js and editor.js.
const { viewer, send, life, element, find: $ } = cleansheet;
const state = { clip: null, playhead: null, plots: null, edits: null };

const LABEL_GAP = 60; // px between the ruler's numbers, at least.
const TICK_GAP = 4; // px between frames, below which they get no ticks.
const SLACK = 3; // px that a click may wander.

const percent = (frame) => `${(100 * frame) / state.clip.last}%`;
const lane = (id) => $(id).lastElementChild;
let scrubbing = false;

function frameAt({ clientX }) {
  const { left, width } = $("track").getBoundingClientRect();
  return Math.round(Math.min(Math.max((clientX - left) / width, 0), 1) * state.clip.last);
}

// Calls `move` with the frame under the pointer until it is let go, and then `drop` with it, if it moved.
function drag(press, move, drop) {
  press.stopPropagation();
  const held = new AbortController();
  let moved = false;
  const on = (type, listener) => addEventListener(type, listener, { signal: held.signal });
  on("pointermove", (event) => (moved ||= Math.abs(event.clientX - press.clientX) > SLACK) && move(frameAt(event)));
  on("pointerup", (event) => (held.abort(), drop(moved ? frameAt(event) : null)));
  on("pointercancel", () => (held.abort(), drop(null)));
}

// A marker can be dragged, or nudged by the arrow keys.
function marker(label, frame, retime, choose) {
  const mark = element("button", { className: "marker", title: `${label}, frame ${frame}`, ariaLabel: label });
  mark.style.left = percent(frame);
  const slide = (to) => ((mark.style.left = percent(to)), ($("frame").value = to));
  mark.onpointerdown = (press) => drag(press, slide, (to) => (to === null ? choose() : retime(to)));
  mark.onkeydown = ({ key }) => key === "Enter" && choose();
  mark.nudge = (by) => retime((frame += by));
  return mark;
}

function drawRuler() {
  const { last } = state.clip;
  const perFrame = $("track").clientWidth / last;
  const steps = [1, 10, 100, 1000, 10000].flatMap((power) => [power, 2 * power, 5 * power]);
  const step = steps.find((frames) => frames * perFrame >= LABEL_GAP) ?? last;
  const every = (frames, make) => Array.from({ length: Math.ceil(last / frames) }, (_, index) => make(index * frames));
  const at = (frame) => `left: ${percent(frame)}`;
  lane("ruler").replaceChildren(
    ...(perFrame < TICK_GAP ? [] : every(1, (frame) => element("i", { style: at(frame) }))),
    ...every(step, (frame) => element("b", { style: at(frame), textContent: frame })),
  );
}

function drawKeyPoses() {
  const keys = Object.entries(state.clip.keys);
  const parts = keys.flatMap(([name, frame], index) => {
    const room = (keys[index + 1]?.[1] ?? state.clip.last) - frame;
    const move = (to) => send({ do: "key_pose", name, frame: to });
    return [
      marker(`Key pose: ${name}`, frame, move, () => send({ do: "seek", frame })),
      element("small", { textContent: name, style: `left: ${percent(frame)}; width: ${percent(room)}` }),
    ];
  });
  keepingFocus(lane("keys"), parts);
}

function drawContacts() {
  const lanes = Object.entries(state.clip.contacts).map(([name, runs]) => {
    const bar = ([start, stop]) => element("i", { style: `left: ${percent(start)}; width: ${percent(stop - 1 - start)}` });
    return element("div", { className: "lane" }, element("span", {}, name), element("div", {}, ...runs.map(bar)));
  });
  $("contacts").replaceChildren(...lanes);
}

function drawPlots() {
  const { curves, angle, angles } = state.plots;
  $("angle").replaceChildren(...angles.map((name) => new Option(name.replaceAll("_", " "), name, false, name === angle)));
  curves.forEach((pair, index) => {
    const [low, high] = [Math.min(...pair.flat()), Math.max(...pair.flat())];
    const height = (value) => 0.92 - (0.84 * (value - low)) / (high - low || 1);
    const line = (values) => `<polyline points="${values.map((value, at) => [at / (values.length - 1), height(value)])}"/>`;
    const svg = `<svg viewBox="0 0 1 1" preserveAspectRatio="none">${pair.map(line).join("")}</svg>`;
    $("plots").children[index].lastElementChild.innerHTML = svg; // Numbers only.
  });
}

function drawLoop([from, to]) {
  $("before").style.width = $("loop-from").style.left = percent(from);
  $("after").style.left = $("loop-to").style.left = percent(to);
  fill($("from"), from);
  fill($("to"), to);
}

function drawHead(frame) {
  const { last, fps } = state.clip;
  $("head").style.left = percent(frame);
  fill($("frame"), frame);
  $("clock").textContent = `of ${last} · ${(frame / fps).toFixed(2)} s · ${+fps.toFixed(2)} fps`;
  $("plots").querySelectorAll("output").forEach((output, index) => {
    const values = state.plots?.curves[index][1];
    const value = values?.[Math.round((frame / last) * (values.length - 1))];
    output.textContent = `${value?.toPrecision(3) ?? ""} ${output.dataset.unit}`;
  });
}

function drawPlayhead() {
  if (!state.clip || !state.playhead) return;
  $("play").textContent = state.playhead.playing ? "Pause" : "Play";
  if (scrubbing) return;
  drawHead(state.playhead.frame);
  drawLoop(state.playhead.loop);
}

// Shows a number in a field, unless someone is typing there.
function fill(input, value) {
  if (!input.dataset.typing) input.value = value;
}

// Replaces an element's children, and leaves the keyboard on the control that has the same label.
function keepingFocus(parent, children) {
  const was = parent.contains(document.activeElement) && document.activeElement;
  if (was) was.onchange = null; // Chromium would fire it as the field goes.
  parent.replaceChildren(...children);
  const same = was && [...parent.querySelectorAll("[aria-label]")].find(({ ariaLabel }) => ariaLabel === was.ariaLabel);
  if (!same) return;
  same.focus();
  if (was.dataset.typing) [same.value, same.dataset.typing] = [was.value, "yes"];
  else same.select?.();
}

// Calls `change` with a number that is typed into `input`, on Enter or on leaving it.
function onNumber(input, change) {
  const commit = () => {
    if (!input.dataset.typing || !input.onchange) return;
    delete input.dataset.typing;
    if (Number.isFinite(input.valueAsNumber)) change(input.valueAsNumber);
    else input.value = input.defaultValue;
  };
  input.oninput = () => (input.dataset.typing = "yes");
  input.onchange = input.onblur = commit;
  input.onkeydown = ({ key }) => key === "Enter" && commit();
  return input;
}

const setLoop = (end, frame) => {
  const [first, last] = state.playhead.loop.with(end, frame);
  send({ do: "loop", first, last });
};

function listenToTimeline() {
  const scrub = (press, move, drop) => {
    scrubbing = true;
    drag(press, move, (frame) => ((scrubbing = false), drop(frame)));
  };
  const seek = (frame) => (drawHead(frame), send({ do: "seek", frame }));
  $("lanes").onpointerdown = (press) => {
    if (press.target.closest(".lane > span")) return;
    seek(frameAt(press));
    scrub(press, seek, () => {});
  };
  ["loop-from", "loop-to"].forEach((id, end) => {
    const slide = (frame) => drawLoop(state.playhead.loop.with(end, frame));
    $(id).onpointerdown = (press) => scrub(press, slide, (frame) => frame !== null && setLoop(end, frame));
  });
  onNumber($("frame"), (frame) => send({ do: "seek", frame }));
  onNumber($("from"), (frame) => setLoop(0, frame));
  onNumber($("to"), (frame) => setLoop(1, frame));
  $("all").onclick = () => send({ do: "loop", first: 0, last: state.clip.last });
  $("first").onclick = () => send({ do: "seek", frame: state.playhead.loop[0] });
  $("last").onclick = () => send({ do: "seek", frame: state.playhead.loop[1] });
  $("back").onclick = () => send({ do: "step", by: -1 });
  $("on").onclick = () => send({ do: "step", by: 1 });
  $("play").onclick = () => send({ do: "play" });
  $("angle").onchange = () => send({ do: "curve", name: $("angle").value });
  const showPlots = (shown) => ([$("plots").hidden, $("with-plots").ariaPressed] = [!shown, shown]);
  $("with-plots").onclick = () => showPlots($("plots").hidden);
  showPlots(innerHeight >= 700);
  addEventListener("resize", () => state.clip && drawRuler(), { signal: life.signal });
}
