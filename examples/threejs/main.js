// index.html: the scene, the controls and the words.
import * as THREE from "three";
import { onStroke, target } from "./aiming.js";
import { HEIGHT, RADIUS, WIDTH } from "./ball.js";
import { FollowCamera } from "./camera.js";
import { loadCharacter } from "./character.js";
import { Game, RATE } from "./game.js";
import { buildBall, buildPitch } from "./pitch.js";

const $ = selector => document.querySelector(selector);
const TITLES = { caught: "Caught", parried: "Parried", blocked: "Blocked", goal: "Goal!", woodwork: "Woodwork", wide: "Off target" };
const REWIND_SPEED = 1.5; // seconds of play a second

function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text; // A screen reader reads each change.
}

function say(title, detail) {
  write("h1", title);
  write("#detail", detail);
}

function report({ penalties, state: { shot, goals, saves, misses } }) {
  write("#score", `Goals ${goals} · Saves ${saves} · Misses ${misses}`);
  if (!shot) return say(penalties ? "Penalty" : "Beat the keeper", "Click or flick. A bent flick curls.");
  const touch = shot.result && shot.part ? `, ${shot.result === "caught" ? "into" : "off"} his ${shot.part.replace("_", " ")}` : "";
  say(TITLES[shot.result] ?? "\u00a0", `${Math.round(3.6 * shot.speed)} km/h${touch}`);
}

async function start() {
  const { load } = await import("./keeper/cleansheet.mjs").catch(() => {
    throw new Error("Make one with: cleansheet export -o examples/threejs/keeper");
  });
  const runtime = await load();
  const canvas = $("canvas");
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  const character = await loadCharacter("keeper/keeper.glb", runtime.bones, renderer);

  const scene = new THREE.Scene();
  const camera = new FollowCamera();
  const net = buildPitch(scene, [WIDTH, HEIGHT]);
  const ball = buildBall(RADIUS);
  const marker = new THREE.Mesh(new THREE.RingGeometry(0.1, 0.125, 32), new THREE.MeshBasicMaterial({ color: 0xffc93c }));
  marker.visible = false;
  scene.add(character.object, ball, marker);

  function resize() {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
  }
  addEventListener("resize", resize);
  resize();

  let game;
  function restart() {
    const seed = Number(new URLSearchParams(location.search).get("seed") ?? Date.now());
    game = new Game(runtime, { level: $("#level").value, penalties: $("#mode").value === "penalty", seed });
  }
  for (const choice of ["#level", "#mode"]) $(choice).addEventListener("change", ({ target }) => (restart(), target.blur()));
  restart();

  canvas.addEventListener("pointermove", event => {
    marker.position.copy(target(event, camera, game.spot));
    marker.visible = event.pointerType === "mouse";
  });
  canvas.addEventListener("pointerleave", () => (marker.visible = false));
  onStroke(canvas, (event, { speed = $("#pace").valueAsNumber, curl }) => {
    const { x, y } = target(event, camera, game.spot);
    game.shoot(x, y, speed, curl);
  });
  const showPace = () => write("#speed", `${Math.round(3.6 * $("#pace").valueAsNumber)} km/h`);
  $("#pace").addEventListener("input", showPace);
  showPace();

  let time = "playing"; // or rewinding, or scrubbing
  const scrub = $("#scrub");
  $("#rewind").addEventListener("pointerdown", () => (time = "rewinding"));
  addEventListener("keydown", ({ code }) => code === "KeyR" && (time = "rewinding"));
  scrub.addEventListener("pointerdown", () => (time = "scrubbing"));
  scrub.addEventListener("input", () => game.seek(THREE.MathUtils.lerp(game.earliest, game.latest, scrub.valueAsNumber)));
  for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) addEventListener(release, () => (time = "playing"));

  function show(dt) {
    const { frame, shot, tick } = game.state;
    character.pose(frame.pose);
    ball.position.copy(game.ball.position);
    ball.quaternion.copy(game.ball.rotation);
    net.bulge(game.ball.inGoal ? game.ball.position : null, RADIUS);
    camera.follow(game.spot, shot !== null && tick > shot.kick, dt);
    scrub.value = game.latest > game.earliest ? THREE.MathUtils.inverseLerp(game.earliest, game.latest, tick) : 1;
    report(game);
  }
  show(0);

  let before = null;
  renderer.setAnimationLoop(now => {
    const dt = THREE.MathUtils.clamp((now - (before ?? now)) / 1000, 0, 0.25);
    before = now;
    if (time === "playing") game.update(dt);
    if (time === "rewinding") game.seek(game.state.tick - Math.ceil(REWIND_SPEED * RATE * dt));
    show(dt);
    renderer.render(scene, camera);
  });
  globalThis.example = { get game() { return game; }, runtime, character, ball, renderer, scene, camera, show }; // For the console.
}

start().catch(error => say("No keeper", error.message));
