// Directs the camera, and converts between the screen and the pitch. Joined with the other scripts here.
const { viewer, send, life, element, root, vector, toScreen, find: $ } = cleansheet;
const state = { goal: null, play: null, replay: null, camera: "Kicker", placing: false };

const DEGREES = 180 / Math.PI;
const EASING = 0.11; // s: the half-life of a camera move.

const HEAD = 1.7; // m: the height of a running player.
const BEHIND = 1.1; // m of grass that is seen behind the ball.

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
  const back = 7.5 + 0.15 * range;
  const distance = range + back;
  // From this high the taker's head is under the goal line.
  const height = Math.min((HEAD * distance) / range, 4.2) * (aspect < 1 ? 1.5 : 1);
  const top = Math.atan2(state.goal.height + 0.07 * distance - height, distance);
  const bottom = -Math.atan2(height, back - BEHIND);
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
// Those that the server calls for.
const LIVE = {
  Kicker: behindTheBall,
  // To one side, or a dribbler would hide the ball.
  Shoulder: (aspect) => behindTheBall(aspect).map((value, index) => value + (index ? 0 : aspect < 1 ? 1.4 : 2.6)),
  Flag: () => [-41, 4.2, -1.2, -20, -1.9, 3.2, 6.5, 6.9],
  Goal: () => [0, 2.9, -5.4, 0, 1.15, 0, state.goal.width / 2 + 0.7, state.goal.height / 2 + 0.9],
};
const OVER = { ball: [0, 52, 40, 0, 0, 17, 23, 17], cross: [0, 26, 24, 0, 0, 6, 9, 7.5] };

let [shown, directed, lastDirected] = [null, null, 0]; // It cuts from one camera to another.

function direct(now) {
  const { camera, cameraControl, canvas } = viewer();
  const share = 1 - 0.5 ** ((now - lastDirected) / 1000 / EASING);
  lastDirected = now;
  const preset = state.replay ? CAMERAS[state.camera] : LIVE[state.play?.camera ?? "Kicker"];
  if (!preset) return; // The player is orbiting.
  const aspect = canvas.clientWidth / canvas.clientHeight;
  const [x, , z] = state.replay?.focus ?? [0, 0, 0];
  const wanted = state.placing ? OVER[state.play.moved] : preset(aspect, x, z);
  shown = shown && preset === directed ? mix(shown, wanted, share) : wanted;
  directed = preset;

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
  Object.assign(light.shadow, { bias: 0, normalBias: 0.02, radius: 2 }).mapSize.set(4096, 2048);
  const bounds = { left: -30, right: 30, bottom: -27, top: 10, near: 5, far: 75 };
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
