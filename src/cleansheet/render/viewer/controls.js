
// The clock, the orbiting camera and the controls that work them.

const REST_AT_END = 0.8; // seconds before the replay starts again
const RADIANS_PER_PIXEL = 0.006;

const element = (selector) => document.querySelector(selector);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A function from an array's [start, length] to its bytes. */
async function unpack(text) {
  const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const buffer = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  return ([start, length]) => buffer.slice(start, start + length);
}

function createOrbit(canvas, data, changed) {
  const orbit = {};
  const choose = () => {
    const [x, y, z] = unit(data.views[element("#view").value] ?? data.views[data.view]);
    Object.assign(orbit, { turn: Math.atan2(x, z), rise: Math.asin(y), zoom: 1 });
    changed();
  };
  const zoom = (factor) => {
    orbit.zoom = clamp(orbit.zoom * factor, 0.2, 5);
    changed();
  };
  for (const name of Object.keys(data.views)) element("#view").add(new Option(name, name, false, name === data.view));
  element("#view").onchange = choose;
  choose();

  const pointers = new Map();
  const spread = () => {
    const [a, b] = pointers.values();
    return Math.hypot(a.x - b.x, a.y - b.y) + 1;
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  canvas.onlostpointercapture = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const before = pointers.size > 1 && spread();
    pointers.set(event.pointerId, event);
    if (before) return zoom(before / spread());
    orbit.turn -= RADIANS_PER_PIXEL * (event.x - last.x);
    orbit.rise = clamp(orbit.rise + RADIANS_PER_PIXEL * (event.y - last.y), 0, 1.55);
    changed();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : 0.0012)));
  };
  return orbit;
}

async function start() {
  const data = JSON.parse(element("#data").textContent);
  document.title = element("h1").textContent = data.title;
  const canvas = element("canvas");
  const read = await unpack(data.buffer);
  const paint = await createPainter(canvas, data, read);
  const cameras = new Float32Array(read(data.cameras));

  let [time, playing, stale, previous] = [0, true, true, null];
  const changed = () => (stale = true);
  const orbit = createOrbit(canvas, data, changed);
  const play = (wanted) => {
    playing = wanted;
    element("#play").textContent = playing ? "Pause" : "Play";
  };
  const seek = (moment) => {
    play(false);
    time = clamp(moment, 0, data.duration);
    changed();
  };
  element("#play").onclick = () => play(!playing);
  element("#scrub").max = data.duration;
  element("#scrub").oninput = (event) => seek(Number(event.target.value));
  window.onresize = changed;
  window.onkeydown = (event) => {
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (frames) seek(Math.min(time, data.duration) + frames / data.fps);
    else if (event.key === " " && !event.target.matches("button, select")) play(!playing);
    else return;
    event.preventDefault();
  };

  function draw() {
    const shown = Math.min(time, data.duration);
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.ceil(size * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [a, b, share] = neighbours(cameras, 4, (shown / (data.duration || 1)) * (cameras.length / 4 - 1));
    const [x, y, z, radius] = a.map((value, i) => value + share * (b[i] - value));
    const level = Math.cos(orbit.rise);
    const back = [level * Math.sin(orbit.turn), Math.sin(orbit.rise), level * Math.cos(orbit.turn)];
    paint(shown, { target: [x, y, z], radius: radius * orbit.zoom, back });
    element("#scrub").value = shown;
    element("#clock").textContent = `${shown.toFixed(2)} / ${data.duration.toFixed(2)} s`;
  }

  function tick(now) {
    if (playing && previous !== null) {
      const speed = time < data.duration ? Number(element("#speed").value) : 1;
      time += speed * Math.min((now - previous) / 1000, 0.25);
      if (time > data.duration + REST_AT_END) time = 0;
    }
    if (playing || stale) draw();
    [stale, previous] = [false, now];
    requestAnimationFrame(tick);
  }
  requestAnimationFrame(tick);
}

start().catch((error) => {
  element("#hint").textContent = `This replay cannot be shown: ${error.message}.`;
  throw error;
});
