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

window.cleansheet = {
  life,
  viewer,

  send(data) {
    viewer().sendMessage({ type: "CleansheetMessage", data });
  },

  // `packed` is base64 of each joint's translation and rotation, as 32-bit floats.
  pose(name, packed) {
    if (packed === null) return void poses.delete(name);
    poses.set(name, new Float32Array(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer));
    applyPose(name);
  },

  // Calls `change` once on each three.js object that is, or comes to be, under the node `name`.
  adjust(name, change) {
    adjustments.set(name, { change, done: new WeakSet() });
  },
};

// Models load in their own time, maybe after their last pose has come.
function catchUp() {
  if (life.signal.aborted) return;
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
