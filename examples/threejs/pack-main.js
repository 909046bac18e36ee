// pack.html: camera, pointer and words.
import * as THREE from "three";
import { loadKeeper } from "./keeper.js";
import { DISTANCE, Game } from "./pack-game.js";
import { buildBall, buildPitch } from "./pitch.js";

const $ = selector => document.querySelector(selector);
const TITLES = { caught: "Caught", parried: "Parried", blocked: "Blocked", goal: "Goal!", woodwork: "Woodwork", wide: "Wide" };
const score = { goals: 0, saves: 0 };

function say(title, detail) {
  $("h1").textContent = title;
  $("header p").textContent = detail;
}

function report(result, { plan, late }) {
  score.goals += result === "goal";
  score.saves += ["caught", "parried", "blocked"].includes(result);
  $("#score").textContent = `Goals ${score.goals} · Saves ${score.saves}`;
  const parts = plan?.parts.map(({ clip, weight }) => `${Math.round(100 * weight)}% ${clip.name}`) ?? ["He left it."];
  say(TITLES[result], result === "goal" && late > 0 ? `He needed ${late.toFixed(2)} s more.` : parts.join(" + "));
}

function start(keeper) {
  const game = new Game(keeper, report);
  const canvas = $("canvas");
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  const scene = new THREE.Scene();
  const net = buildPitch(scene, keeper.index.goal);
  const ball = buildBall(game.radius);
  const marker = new THREE.Mesh(new THREE.RingGeometry(0.1, 0.125, 32), new THREE.MeshBasicMaterial({ color: 0xffc93c }));
  marker.visible = false;
  scene.add(keeper.object, ball, marker);

  const camera = new THREE.PerspectiveCamera(20, 1, 1, 90);
  let close = 0; // The camera follows a shot in, from behind the ball (0) to the goalmouth (1).
  function frame(dt) {
    const [width, height] = keeper.index.goal;
    const { damp, lerp, radToDeg } = THREE.MathUtils;
    close = damp(close, game.shot ? 1 : 0, 2.5, dt);
    camera.position.set(0, lerp(1.55, 2.6, close), lerp(DISTANCE + 8, 17, close));
    camera.lookAt(0, lerp(0, 0.45 * height, close), 0);
    camera.aspect = innerWidth / innerHeight;
    const half = Math.max(lerp(4.4, 2.4, close), height, (lerp(0.56, 0.68, close) * width) / camera.aspect);
    camera.fov = 2 * radToDeg(Math.atan(half / camera.position.z));
    camera.updateProjectionMatrix();
  }
  function resize() {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
  }
  addEventListener("resize", resize);
  resize();
  frame(0);

  function aim({ clientX, clientY }) {
    const caster = new THREE.Raycaster();
    caster.setFromCamera({ x: (2 * clientX) / innerWidth - 1, y: 1 - (2 * clientY) / innerHeight }, camera);
    caster.ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 0, 1)), marker.position);
    marker.position.y = Math.max(marker.position.y, game.radius);
    return marker.position;
  }
  canvas.addEventListener("pointermove", event => (aim(event), (marker.visible = event.pointerType === "mouse")));
  canvas.addEventListener("pointerleave", () => (marker.visible = false));
  canvas.addEventListener("click", event => {
    if (game.shot && !game.shot.result) return;
    const { x, y } = aim(event);
    game.shoot(x, y, $("#pace").valueAsNumber);
    say("", "");
  });
  const showPace = () => ($("#speed").textContent = `${Math.round(3.6 * $("#pace").valueAsNumber)} km/h`);
  $("#pace").addEventListener("input", showPace);
  showPace();

  let before = performance.now();
  renderer.setAnimationLoop(now => {
    const dt = THREE.MathUtils.clamp((now - before) / 1000, 0, 0.25);
    before = now;
    game.update(dt);
    frame(dt);
    ball.position.copy(game.ball);
    const axis = new THREE.Vector3(0, 1, 0).cross(game.velocity);
    const turn = (dt * Math.min(axis.length(), 3)) / game.radius;
    if (turn > 0) ball.rotateOnWorldAxis(axis.normalize(), turn);
    net.bulge(game.shot?.result === "goal" ? game.ball : null, game.radius);
    renderer.render(scene, camera);
  });
  say("Beat the keeper", "Click where you want the ball to go.");
  globalThis.example = { game, renderer, scene, camera }; // For the console.
}

loadKeeper("pack").then(start, error => say("No pack", error.message));
