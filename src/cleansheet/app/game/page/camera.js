// Directs the camera, and converts between the screen and the pitch. Joined with the other scripts here.
const { viewer, send, life, element, root, vector, toScreen, find: $ } = cleansheet;
const state = { goal: null, play: null, replay: null, camera: "Kicker", placing: false };

const DEGREES = 180 / Math.PI;
const EASING = 0.11; // s: the half-life of a camera move.

const mix = (from, to, share) => from.map((value, index) => value + share * (to[index] - value));

// Where the ray through a pixel meets the plane on which coordinate `axis` is zero, or null.
function toPitch([left, top], axis) {
  const { camera, canvas } = viewer();
  const slope = (2 * Math.tan(camera.fov / 2 / DEGREES)) / canvas.clientHeight;
  const through = [(left - canvas.clientWidth / 2) * slope, (canvas.clientHeight / 2 - top) * slope, -1];
  const [eye, ahead] = [[0, 0, 0], through].map((point) =>
    root().worldToLocal(camera.localToWorld(vector(point))).toArray(),
  );
  const reach = eye[axis] / (eye[axis] - ahead[axis]);
  return reach > 0 && Number.isFinite(reach) ? mix(eye, ahead, reach) : null;
}

// A shot is an eye, a target, and the half-width and half-height in metres to be seen at the target.
function behindTheBall(aspect) {
  const [x, , z] = state.play?.spot ?? [0, 0, 11];
  const range = Math.hypot(x, z);
  const back = 3.5 + 0.2 * range;
  const height = (0.75 + 0.06 * range) * (aspect < 1 ? 1.9 : 1);
  const distance = range + back;
  const top = Math.atan2(state.goal.height + 0.12 * distance - height, distance);
  const bottom = -Math.atan2(height, back) - 0.04;
  const eye = [(x * distance) / range, height, (z * distance) / range];
  const target = [0, height + distance * Math.tan((top + bottom) / 2), 0];
  return [...eye, ...target, state.goal.width / 2 + 0.6, distance * Math.tan((top - bottom) / 2)];
}

const CAMERAS = {
  Kicker: behindTheBall,
  Close: (_, x, z) => [0.55 * x + 1.2, 1.5, z + 7.5, 0.9 * x, 1.0, z, 2.1, 2.0],
  Net: (_, x) => [0.3 * x, 1.9, -5.2, 0.5 * x, 0.6, 2, 4.2, 3.1],
  Side: (_, x, z) => [x + (x < -0.3 ? -7 : 7), 1.5, z + 4.2, x, 0.85, z, 2.0, 2.0],
  Above: () => [0, 12, 8, 0, 0, 2.2, state.goal.width / 2 + 1, 4.6],
};
const OVER_THE_BOX = [0, 52, 38, 0, 0, 15, 22, 17];

let [shown, lastDirected] = [null, 0];

function direct(now) {
  const { camera, cameraControl, canvas } = viewer();
  const share = 1 - 0.5 ** ((now - lastDirected) / 1000 / EASING);
  lastDirected = now;
  const preset = CAMERAS[state.replay ? state.camera : "Kicker"];
  if (!preset) return; // The player is orbiting.
  const aspect = canvas.clientWidth / canvas.clientHeight;
  const [x, , z] = state.replay?.focus ?? [0, 0, 0];
  const wanted = state.placing ? OVER_THE_BOX : preset(aspect, x, z);
  shown = shown ? mix(shown, wanted, share) : wanted;

  const [eye, target] = [0, 3].map((at) => root().localToWorld(vector(shown.slice(at, at + 3))));
  const fov = 2 * DEGREES * Math.atan2(Math.max(shown[6] / aspect, shown[7]), eye.distanceTo(target));
  const stray = eye.distanceTo(camera.position) + target.distanceTo(cameraControl.getTarget(eye.clone()));
  if (stray + Math.abs(fov - camera.fov) < 0.002) return;
  Object.assign(camera, { fov, near: 0.3 }).updateProjectionMatrix();
  cameraControl.setLookAt(...eye.toArray(), ...target.toArray(), false);
  viewer().requestRender();
}

cleansheet.adjust("/lights/sun", (light) => {
  if (!light.isDirectionalLight) return;
  light.castShadow = true;
  Object.assign(light.shadow, { bias: 0, normalBias: 0.02, radius: 2 }).mapSize.set(2048, 2048);
  const bounds = { left: -15, right: 15, bottom: -15, top: 9, near: 10, far: 70 };
  Object.assign(light.shadow.camera, bounds).updateProjectionMatrix();
});

cleansheet.adjust("/stadium", ({ material }) => {
  if (!material) return;
  if (material.isMeshBasicMaterial) Object.assign(material, { toneMapped: false, needsUpdate: true });
  if (material.name.startsWith("Grass")) Object.assign(material.map, { anisotropy: 4, needsUpdate: true });
});

cleansheet.adjust("/net", ({ material }) => {
  if (!material) return;
  // Cords have no normals to light. Each is one device pixel wide, so on a finer screen they are less faint.
  const alpha = Math.min(0.2 * devicePixelRatio, 0.6).toFixed(2);
  const fragmentShader = `void main() { gl_FragColor = vec4(0.92, 0.95, 1.0, ${alpha}); }`;
  material.onBeforeCompile = (shader) => Object.assign(shader, { fragmentShader });
  Object.assign(material, { depthWrite: false, needsUpdate: true });
});

cleansheet.adjust("/xray", (part) => {
  if (!part.material) return;
  part.renderOrder = 10;
  Object.assign(part.material, { depthTest: false, transparent: true, needsUpdate: true });
});
