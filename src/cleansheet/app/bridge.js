// The page's half of bridge.py. It runs again on every reconnection, so it first undoes its last run.
window.cleansheet?.life.abort();

const life = new AbortController();
const viewer = () => window.__viserMutable;
const adjustments = new Map();
const poses = new Map();

function applyPose(name) {
  const values = poses.get(name);
  const skeletons = new Set();
  viewer()?.nodeRefFromName[name]?.traverse((part) => {
    if (!part.isSkinnedMesh || 7 * part.skeleton.bones.length !== values.length) return;
    part.frustumCulled = false; // Its bounds are those of the rest pose.
    skeletons.add(part.skeleton);
  });
  for (const skeleton of skeletons) {
    skeleton.bones.forEach((bone, index) => {
      bone.position.fromArray(values, 7 * index);
      bone.quaternion.fromArray(values, 7 * index + 3);
    });
  }
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// three.js has the scene under a root that viser turns.
const root = () => viewer().nodeRefFromName[""];
const vector = (values) => viewer().camera.position.clone().fromArray(values);

let tracked = null;

function aim() {
  const { cameraControl } = viewer() ?? {};
  if (!tracked || !cameraControl || !root()) return;
  const target = root().localToWorld(vector(tracked));
  if (target.distanceTo(cameraControl.getTarget(vector([]), false)) < 1e-4) return;
  cameraControl.moveTo(...target.toArray(), false);
  cameraControl.update(0); // Or it would be drawn a frame behind the pose.
  viewer().requestRender();
}

const PATIENCE = 500; // ms before work is shown.
const page = element("div", { id: "page" });
const banner = element("div", {
  id: "busy",
  role: "status",
  style: `position: fixed; z-index: 1000; top: 12px; left: 50%; translate: -50%; padding: 8px 14px; display: grid;
    gap: 4px; border-radius: 8px; background: #0a0e1cdd; color: #fff; font: 13px Inter, system-ui, sans-serif`,
});
let counting;
life.signal.addEventListener("abort", () => (page.remove(), banner.remove(), clearInterval(counting)));

window.cleansheet = {
  life,
  viewer,
  element,
  root,
  vector,
  find: (id) => page.querySelector(`#${id}`),

  open(markup, style, ...details) {
    page.innerHTML = markup;
    page.append(element("style", {}, style));
    cleansheet.start(page, ...details);
  },

  busy(doing) {
    clearInterval(counting);
    banner.remove();
    if (!doing) return;
    const [since, words] = [performance.now(), element("span")];
    const why = element("small", {}, "The first use of each tool compiles it. Later ones are quick.");
    banner.replaceChildren(words, element("progress", { style: "width: 100%; accent-color: #2eb872" }), why);
    counting = setInterval(() => {
      words.textContent = `${doing}… ${Math.round((performance.now() - since) / 1000)} s`;
      if (!banner.isConnected) document.body.append(banner);
    }, PATIENCE);
  },

  // Where the camera is going to be, and what it looks at.
  view() {
    const { cameraControl } = viewer();
    const [eye, target] = [cameraControl.getPosition(vector([])), cameraControl.getTarget(vector([]))];
    return { eye: root().worldToLocal(eye).toArray(), target: root().worldToLocal(target).toArray() };
  },

  // Keeps the camera aimed at a point, from whatever angle and distance it has. Null frees it.
  track(point) {
    tracked = point;
    aim();
  },

  look(eye, target) {
    const ends = [eye, target].flatMap((point) => root().localToWorld(vector(point)).toArray());
    viewer().cameraControl.setLookAt(...ends, false);
    viewer().requestRender();
  },

  // The pixel of the canvas at which a point is drawn.
  toScreen(point) {
    const { camera, canvas } = viewer();
    const { x, y } = root().localToWorld(vector(point)).project(camera);
    return [0.5 * (1 + x) * canvas.clientWidth, 0.5 * (1 - y) * canvas.clientHeight];
  },

  send(data) {
    viewer().sendMessage({ type: "CleansheetMessage", data });
  },

  // `packed` is base64 of each joint's translation and rotation, as 32-bit floats.
  pose(name, packed) {
    if (packed === null) return void poses.delete(name);
    poses.set(name, new Float32Array(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer));
    applyPose(name);
  },

  // What is under the node `name` can be dragged, but is not drawn. Even when clear it would hide the floor's lines.
  unseen(name) {
    cleansheet.adjust(name, ({ material }) => material && (material.visible = false));
  },

  // Calls `change` once on each three.js object that is, or comes to be, under the node `name`.
  adjust(name, change) {
    adjustments.set(name, { change, done: new WeakSet() });
  },
};

// Models load in their own time, maybe after their last pose has come.
function catchUp() {
  if (life.signal.aborted) return;
  aim();
  for (const name of poses.keys()) applyPose(name);
  for (const [name, { change, done }] of adjustments) {
    viewer()?.nodeRefFromName[name]?.traverse((part) => {
      if (done.has(part)) return;
      done.add(part);
      change(part);
      viewer().requestRender();
    });
  }
  requestAnimationFrame(catchUp);
}
catchUp();
