// Playing: a kick by a click on the goal, by a flick from the ball or by the keys; a dribble; a dive.
const GRAB = 44; // px round the ball.
const SLACK = 8; // px that a click may wander.
const FULL_PULL = 0.24; // Share of the screen's shorter side.
const SWAY = 0.55; // m that the aim wanders at full power. The shot goes where the ring is.
const STRUCK = 1600; // ms for which the ring stays after a shot.
const MARGIN = 0.6; // m round the frame within which a click is a shot.
const WILDEST = 2; // m round the frame that a flick can miss by.
const SHORTEST_FLICK = 0.25; // Share of the way from the ball to the goal.
const [GENTLE, FIERCE] = [3, 10]; // Times that way a second: flicks with no extra power, and with all of it.
const FULL_BOW = 0.2; // Share of a flick's length by which it bends for full curl.
const CHARGE = 900; // ms for which Space is held for full power.
const TAP = 150; // ms of that which add none.
const [AIM_STEP, BALL_STEP, CURL_STEP] = [0.3, 1.5, 0.25]; // For each press of an arrow: m, m, and share.
const LOW = 0.11; // m: a ball on the ground.
// For each arrow, a dive's share of the goal's width to the right and of its height, without Shift and with.
const DIVES = { ArrowLeft: [-0.33, 0.25, 0.7], ArrowRight: [0.33, 0.25, 0.7], ArrowUp: [0, 0.7, 0.7], ArrowDown: [0, 0.15, 0.15] };
const STEERS = { a: -1, d: 1 };

const mayAim = () => ["aim", "dribble"].includes(state.play.control);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const between = (from, to) => to.map((value, axis) => value - from[axis]);
let [pointer, pull, flick, struck] = [null, null, null, null];
let [keyed, charge] = [null, null]; // The target that the arrows have set, and the press of Space.

function pixelOf(event) {
  const { left, top } = viewer().canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const overBall = (pixel) => Math.hypot(...between(pixel, toScreen(state.play.spot))) < GRAB;

function nearGoal([x, y], margin) {
  const half = state.goal.width / 2 + margin;
  return [clamp(x, -half, half), clamp(y, LOW, state.goal.height + margin)];
}

// The point of the goal under a pixel, or null if that is the stand or the grass.
function targetAt(pixel) {
  const point = toPitch(pixel, 2);
  const target = point && nearGoal(point, MARGIN);
  return point && point[0] === target[0] && point[1] <= target[1] && point[1] > -MARGIN ? target : null;
}

function swayed([x, y], power, curl, since) {
  const [sway, seconds] = [SWAY * power ** 2, since / 1000];
  return { x: x + sway * Math.sin(5.3 * seconds), y: Math.max(y + 0.6 * sway * Math.sin(7.9 * seconds), LOW), power, curl };
}

function pulledShot(now) {
  const { clientWidth, clientHeight } = viewer().canvas;
  const full = FULL_PULL * Math.min(clientWidth, clientHeight);
  const [across, down] = between(pull.from, pointer);
  const firmness = (pixels) => clamp((Math.abs(pixels) - SLACK) / full, 0, 1);
  return swayed(pull.target, firmness(down), Math.sign(across) * firmness(across), now - pull.time);
}

const chargedShot = (now) => swayed(keyed, clamp((now - charge.time - TAP) / CHARGE, 0, 1), charge.curl, now - charge.time);

// It goes to where the finger left, or along the ground that way if that is short of the goal.
function flickedShot() {
  const [first, last] = [flick[0], flick.at(-1)];
  const [way, range] = [between(first.at, last.at), toScreen(state.play.spot)[1] - toScreen([0, LOW, 0])[1]];
  if (-way[1] < SHORTEST_FLICK * range) return null;
  const stretch = Math.max((first.at[1] - toScreen([0, LOW, 0])[1]) / -way[1], 1);
  const point = toPitch(first.at.map((start, axis) => start + stretch * way[axis]), 2);
  if (!point) return null;
  const length = Math.hypot(...way);
  const set = flick.findLast(({ at }) => Math.hypot(...between(first.at, at)) <= SLACK);
  const pace = length / range / Math.max((last.time - set.time) / 1000, 0.001);
  const bows = flick.map(({ at }) => between(first.at, at)).map(([x, y]) => (y * way[0] - x * way[1]) / length);
  const bow = Math.max(...bows) + Math.min(...bows);
  const curl = Math.sign(bow) * clamp((Math.abs(bow) - SLACK) / (FULL_BOW * length), 0, 1);
  const [x, y] = nearGoal(point, WILDEST);
  return { x, y, power: clamp((pace - GENTLE) / (FIERCE - GENTLE), 0, 1), curl };
}

function shoot(shot) {
  if (!shot) return;
  struck = { ...shot, until: performance.now() + STRUCK };
  send({ do: "shoot", ...shot });
}

function place() {
  const point = toPitch(pointer, 1);
  if (point) send({ do: "place", x: point[0], z: point[2] });
}

function press(event) {
  if (event.target !== viewer().canvas || !state.play) return;
  if (state.replay) return void (state.camera = null); // viser orbits.
  event.stopPropagation();
  if (event.button !== 0 || !event.isPrimary || !state.play.control) return;
  [pointer, keyed, charge] = [pixelOf(event), null, null];
  const target = targetAt(pointer);
  if (state.placing) {
    state.placing = "held";
    place();
  } else if (state.play.control === "start") send({ do: "start" });
  else if (state.play.control === "dive") dive(toPitch(pointer, 2));
  else if (overBall(pointer)) flick = [{ at: pointer, time: event.timeStamp }];
  else if (target) pull = { from: pointer, time: performance.now(), target };
  else if (state.play.control === "dribble") send({ do: "steer", side: Math.sign(pointer[0] - toScreen(state.play.spot)[0]) });
}

function dive(point) {
  if (!point) return;
  const [x, y] = nearGoal(point, 0);
  struck = { x, y, until: performance.now() + STRUCK };
  send({ do: "dive", x, y });
}

function move(event) {
  if (!event.isPrimary) return;
  pointer = pull || flick || event.target === viewer().canvas ? pixelOf(event) : null;
  for (const each of (flick && event.getCoalescedEvents?.()) || [event]) flick?.push({ at: pixelOf(each), time: each.timeStamp });
  if (pointer && !charge) keyed = null;
  if (pointer && state.placing === "held") place();
}

function release(event) {
  if (!event.isPrimary) return;
  if (event.type === "pointerup" && (pull || flick)) {
    pointer = pixelOf(event);
    flick?.push({ at: pointer, time: event.timeStamp });
    // The sway is that of the last ring drawn, since that is what the player timed.
    shoot(pull ? pulledShot(pull.drawn ?? pull.time) : flickedShot());
  }
  [pull, flick] = [null, null];
  if (state.placing === "held") state.placing = false;
  if (event.pointerType === "touch") pointer = null;
}

// Returns whether the key was one for playing.
function aimByKey({ key, repeat, shiftKey }) {
  const { control } = state.play;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
  const side = STEERS[key.toLowerCase()];
  if (side && control === "dribble") send({ do: "steer", side });
  if (!arrow && key !== " ") return !!side;
  if (control === "start" && !arrow) {
    if (!repeat) send({ do: "start" });
    return true;
  }
  if (state.play.camera === "Goal") {
    // From behind the goal, the right of the screen is -x.
    if (arrow && control === "dive") dive([-DIVES[key][0] * state.goal.width, DIVES[key][shiftKey ? 2 : 1] * state.goal.height]);
    return true;
  }
  if (state.placing) {
    if (arrow) send({ do: "nudge", x: BALL_STEP * arrow[0], z: -BALL_STEP * arrow[1] });
    else state.placing = false;
    return true;
  }
  pointer = null;
  keyed ??= [0, state.goal.height / 2];
  if (arrow && charge) charge.curl = clamp(charge.curl + CURL_STEP * arrow[0], -1, 1);
  else if (arrow) keyed = nearGoal(keyed.map((value, axis) => value + AIM_STEP * arrow[axis]), MARGIN);
  else if (!repeat && mayAim()) charge = { time: performance.now(), curl: 0 };
  return true;
}

function drawAim(now) {
  const live = state.play && !state.replay && !state.placing && state.play.camera !== "Flag";
  if (struck && (state.play.waiting || state.play.aimed)) struck.until = now + STRUCK;
  if (struck && (now > struck.until || state.replay || state.placing)) struck = null;
  const grabbing = live && mayAim() && pointer && (flick || (!pull && overBall(pointer)));
  const hover = live && state.play.control && (keyed ?? (pointer && !grabbing && targetAt(pointer)));
  const held = live && (pull ? pulledShot((pull.drawn = now)) : charge && chargedShot((charge.drawn = now)));
  const shot = held || (live && flick && flickedShot()) || (live && struck) || (hover && { x: hover[0], y: hover[1] });

  viewer().canvas.style.cursor = grabbing || state.replay ? "grab" : shot || state.placing ? "crosshair" : "";
  const ringed = state.placing ? state.play.spot : shot && [shot.x, shot.y, 0];
  $("aim").style.display = ringed ? "" : "none";
  $("power").hidden = !held;
  $("mark").hidden = !(live && state.play.mark);
  if (!$("mark").hidden) $("mark").style.translate = toScreen(state.play.mark).map((pixels) => `${pixels}px`).join(" ");
  if (!ringed) return;
  const [x, y] = toScreen(ringed);
  $("aim").classList.toggle("struck", !!struck && shot === struck);
  for (const id of ["aim-ring", "aim-dot"]) $(id).setAttribute("transform", `translate(${x} ${y})`);
  $("aim-path").setAttribute("d", held || (flick && shot && shot !== struck && "power" in shot) ? sketch(shot) : "");
  Object.assign($("power").style, { left: `${x}px`, top: `${y}px` });
  $("power-bar").style.width = `${10 + 90 * (shot?.power ?? 0)}%`;
}

// Roughly the flight to come: higher when it is gentle, and bowed by the curl.
function sketch({ x, y, power, curl }) {
  const [spot, range] = [state.play.spot, Math.hypot(state.play.spot[0], state.play.spot[2])];
  const slowness = state.play.drill ? 1 / (1 + 1.8 * power) : 0.46 / (1 + 0.3 * power);
  const points = Array.from({ length: 17 }, (_, index) => {
    const [share, point] = [index / 16, mix(spot, [x, y, 0], index / 16)];
    const bow = 4 * share * (1 - share) * range;
    point[0] += 0.045 * curl * bow;
    point[1] += 0.11 * slowness ** 2 * bow;
    return toScreen(point);
  });
  return `M${points.join("L")}`;
}

function listenToPointer() {
  const options = { capture: true, signal: life.signal };
  addEventListener("pointerdown", press, options);
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", release, options);
  const letGo = ({ key }) => {
    if (key !== " " || !charge) return;
    shoot(chargedShot(charge.drawn ?? charge.time));
    charge = null;
  };
  addEventListener("keyup", letGo, options);
  addEventListener("blur", ({ target }) => target === window && (charge = null), options);
  const zoom = (event) => {
    if (event.target !== viewer().canvas) return;
    if (state.replay) state.camera = null;
    else event.stopPropagation();
  };
  addEventListener("wheel", zoom, options);
}
