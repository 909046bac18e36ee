// The pointer: a click shoots, a pull adds power and curl, and the ball can be dragged.
const GRAB = 30; // px round the ball.
const SLACK = 8; // px that a click may wander.
const FULL_PULL = 0.24; // Share of the screen's shorter side.
const SWAY = 0.55; // m that the aim wanders at full power. The shot goes where the ring is.
const STRUCK = 900; // ms for which the ring stays after a shot.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
let [pointer, pull, struck] = [null, null, null];

function pixelOf(event) {
  const { left, top } = viewer().canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function overBall([left, top]) {
  const [x, y] = toScreen(state.play.spot);
  return Math.hypot(left - x, top - y) < GRAB;
}

function targetAt(pixel) {
  const point = toPitch(pixel, 2);
  const half = state.goal.width / 2 + 2;
  return point && [clamp(point[0], -half, half), clamp(point[1], 0.11, state.goal.height + 2)];
}

function pulledShot(now) {
  const { clientWidth, clientHeight } = viewer().canvas;
  const full = FULL_PULL * Math.min(clientWidth, clientHeight);
  const [across, down] = [0, 1].map((axis) => pointer[axis] - pull.from[axis]);
  const firmness = (pixels) => clamp((Math.abs(pixels) - SLACK) / full, 0, 1);
  const [power, curl] = [firmness(down), Math.sign(across) * firmness(across)];
  const [sway, seconds] = [SWAY * power ** 2, (now - pull.time) / 1000];
  const x = pull.target[0] + sway * Math.sin(5.3 * seconds);
  const y = Math.max(pull.target[1] + 0.6 * sway * Math.sin(7.9 * seconds), 0.11);
  return { x, y, power, curl };
}

function press(event) {
  if (event.target !== viewer().canvas || !state.play) return;
  if (state.replay) return void (state.camera = null); // viser orbits.
  event.stopPropagation();
  if (event.button !== 0 || !event.isPrimary || !state.play.open) return;
  pointer = pixelOf(event);
  const [ball, target] = [overBall(pointer), targetAt(pointer)];
  if (ball || target) pull = { from: pointer, time: performance.now(), ball, target };
}

function move(event) {
  pointer = pull || event.target === viewer().canvas ? pixelOf(event) : null;
  if (pull?.ball && Math.hypot(pointer[0] - pull.from[0], pointer[1] - pull.from[1]) > SLACK) state.placing = true;
}

function release(event) {
  if (pull && event.type === "pointerup") {
    pointer = pixelOf(event);
    if (state.placing) place();
    if (!pull.ball) {
      // The sway is that of the last ring drawn, since that is what the player timed.
      struck = { ...pulledShot(pull.drawn ?? pull.time), until: performance.now() + STRUCK };
      const { x, y, power, curl } = struck;
      send({ do: "shoot", x, y, power, curl });
    }
  }
  [pull, state.placing] = [null, false];
  if (event.pointerType === "touch") pointer = null;
}

function place() {
  const point = toPitch(pointer, 1);
  if (point) send({ do: "place", x: point[0], z: point[2] });
}

function drawAim(now) {
  const live = state.play && !state.replay;
  if (state.placing) place();
  if (struck && state.play.waiting) struck.until = now + STRUCK;
  if (struck && (now > struck.until || !live)) struck = null;
  const grabbing = live && pointer && (pull ? pull.ball : overBall(pointer));
  const pulling = live && pull && !pull.ball;
  const hover = live && state.play.open && pointer && !grabbing && targetAt(pointer);
  const shot = pulling ? pulledShot((pull.drawn = now)) : (struck ?? (hover && { x: hover[0], y: hover[1] }));

  viewer().canvas.style.cursor = grabbing || state.replay ? "grab" : "crosshair";
  $("aim").style.display = shot ? "" : "none";
  $("power").hidden = !pulling;
  if (!shot) return;
  const [x, y] = toScreen([shot.x, shot.y, 0]);
  $("aim").classList.toggle("struck", shot === struck);
  for (const id of ["aim-ring", "aim-dot"]) $(id).setAttribute("transform", `translate(${x} ${y})`);
  $("aim-path").setAttribute("d", pulling ? sketch(shot) : "");
  Object.assign($("power").style, { left: `${x}px`, top: `${y}px` });
  $("power-bar").style.width = `${10 + 90 * (shot.power ?? 0)}%`;
}

// Roughly the flight to come: higher when it is gentle, and bowed by the curl.
function sketch({ x, y, power, curl }) {
  const [spot, range] = [state.play.spot, Math.hypot(state.play.spot[0], state.play.spot[2])];
  const points = Array.from({ length: 17 }, (_, index) => {
    const [share, point] = [index / 16, mix(spot, [x, y, 0], index / 16)];
    const bow = 4 * share * (1 - share) * range;
    point[0] += 0.045 * curl * bow;
    point[1] += (0.11 / (1 + 1.6 * power) ** 2) * bow;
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
  const zoom = (event) => {
    if (event.target !== viewer().canvas) return;
    if (state.replay) state.camera = null;
    else event.stopPropagation();
  };
  addEventListener("wheel", zoom, options);
}
