// The scenery and the ball, all drawn in code.
import * as THREE from "three";
import { BOARDS, NET_DEPTH, POST } from "./ball.js";

const NIGHT = 0x0c1322, PAINT = 0xf2f5ee;
const MESH = 0.125; // m, of the net

export function buildPitch(scene, [width, height]) {
  scene.background = new THREE.Color(NIGHT);
  scene.fog = new THREE.Fog(NIGHT, 30, 58);
  const flood = new THREE.DirectionalLight(0xfff4e0, 2.4);
  flood.position.set(-9, 22, 20);
  flood.target.position.set(0, 0, 5);
  flood.castShadow = true;
  flood.shadow.mapSize.set(2048, 2048);
  Object.assign(flood.shadow.camera, { left: -17, right: 16, top: 9, bottom: -15 });
  scene.add(flood, flood.target, new THREE.HemisphereLight(0xcfe0ff, 0x35542c, 1.5));

  for (let stripe = -3; stripe < 12; stripe++) {
    scene.add(patch(90, 2.75, 0, 2.75 * (stripe + 0.5), stripe % 2 ? 0x3c8438 : 0x489441, 0));
  }
  const paint = (...rectangle) => scene.add(patch(...rectangle, PAINT, 0.004));
  paint(68, 0.12, 0, -0.06);
  for (const depth of [5.5, 16.5]) {
    paint(width + 2 * depth, 0.12, 0, depth);
    for (const side of [-1, 1]) paint(0.12, depth, side * (width / 2 + depth), depth / 2);
  }
  const spot = new THREE.CircleGeometry(0.11, 24).rotateX(-Math.PI / 2).translate(0, 0.004, 11);
  const half = Math.acos(5.5 / 9.15); // Of the arc that lies outside the area.
  const arc = new THREE.RingGeometry(9.09, 9.21, 48, 1, -Math.PI / 2 - half, 2 * half).rotateX(-Math.PI / 2).translate(0, 0.004, 11);
  for (const mark of [spot, arc]) {
    scene.add(Object.assign(new THREE.Mesh(mark, new THREE.MeshLambertMaterial({ color: PAINT })), { receiveShadow: true }));
  }

  const [x, y] = [width / 2 + POST, height + POST];
  scene.add(pole([-x, y, -POST], [x, y, -POST], POST));
  for (const side of [-x, x]) {
    scene.add(pole([side, 0, -POST], [side, y, -POST], POST));
    scene.add(pole([side, 0, -NET_DEPTH], [side, y, -NET_DEPTH], 0.018));
  }
  scene.add(...stand());
  const net = buildNet(x, y);
  scene.add(net.lines);
  return net;
}

/** A football: each point takes the colour of its panel of a truncated icosahedron. */
export function buildBall(radius) {
  const { position } = new THREE.IcosahedronGeometry().attributes;
  const corner = i => new THREE.Vector3().fromBufferAttribute(position, i);
  const pentagons = Array.from({ length: 60 }, (_, i) => corner(i));
  const hexagons = Array.from({ length: 20 }, (_, face) =>
    corner(3 * face).add(corner(3 * face + 1)).add(corner(3 * face + 2)).normalize());
  const geometry = new THREE.IcosahedronGeometry(radius, 20);
  const { normal } = geometry.attributes;
  const colours = [];
  for (let i = 0; i < normal.count; i++) {
    const out = new THREE.Vector3().fromBufferAttribute(normal, i);
    const facing = panels => Math.max(...panels.map(panel => panel.dot(out)));
    const shade = facing(pentagons) > 1.0266 * facing(hexagons) ? 0.02 : 0.95; // Pentagons lie further out.
    colours.push(shade, shade, shade);
  }
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  const ball = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.45 }));
  ball.castShadow = true;
  return ball;
}

function patch(width, depth, x, z, color, y) {
  const geometry = new THREE.PlaneGeometry(width, depth).rotateX(-Math.PI / 2).translate(x, y, z);
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color })), { receiveShadow: true });
}

function pole(from, to, radius) {
  const [start, end] = [from, to].map(point => new THREE.Vector3(...point));
  const geometry = new THREE.CapsuleGeometry(radius, start.distanceTo(end), 6, 16).rotateX(Math.PI / 2);
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: 0xffffff, roughness: 0.35 }));
  mesh.position.lerpVectors(start, end, 0.5);
  mesh.lookAt(end);
  return Object.assign(mesh, { castShadow: true });
}

/** The boards, and a crowd out of focus behind them. */
function stand() {
  const boards = panel(48, 0.9, 4096, 77, pen => {
    for (let board = 0; board < 8; board++) {
      Object.assign(pen, { fillStyle: board % 2 ? "#14305e" : "#0f2347" }).fillRect(512 * board, 0, 512, 77);
      Object.assign(pen, { fillStyle: "#5f7fb5", font: "italic 700 46px sans-serif", textAlign: "center" });
      pen.fillText("cleansheet", 512 * board + 256, 55);
    }
  });
  boards.position.set(0, 0.45, -BOARDS);
  const crowd = panel(40, 16, 2048, 820, pen => {
    const any = colours => colours[Math.floor(THREE.MathUtils.seededRandom() * colours.length)];
    Object.assign(pen, { fillStyle: "#0d1424" }).fillRect(0, 0, 2048, 820);
    for (let y = 10; y < 820; y += 23) {
      for (let seat = 0; seat < 2048; seat += 17) {
        const [across, up] = [seat + any([0, 2, 5, 8]), y + any([0, 2, 4, 6])];
        pen.fillStyle = any(["#20345c", "#1a2540", "#55252f", "#47536b", "#162033", "#2a4677"]);
        pen.beginPath(), pen.roundRect(across - 7, up + 4, 14, 20, 5), pen.fill();
        pen.fillStyle = any(["#6b5548", "#4b382e", "#7a6456", "#33271f"]);
        pen.beginPath(), pen.arc(across, up, 4, 0, 2 * Math.PI), pen.fill();
      }
    }
  });
  crowd.position.set(0, 8, -8);
  return [boards, crowd];
}

function panel(width, height, columns, rows, draw) {
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  draw(canvas.getContext("2d", { willReadFrequently: true }));
  const map = Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
  return new THREE.Mesh(new THREE.PlaneGeometry(width, height), new THREE.MeshBasicMaterial({ map }));
}

/** The net's `lines`, and `bulge(centre, radius)`, which stretches it round a ball that presses on it. */
function buildNet(x, y) {
  const rest = [];
  const weave = (corner, across, up) => {
    const [columns, rows] = [across, up].map(edge => Math.round(Math.hypot(...edge) / MESH));
    const knot = (i, j) => corner.map((start, axis) => start + (across[axis] * i) / columns + (up[axis] * j) / rows);
    for (let i = 0; i <= columns; i++) {
      for (let j = 0; j <= rows; j++) {
        if (i < columns) rest.push(...knot(i, j), ...knot(i + 1, j));
        if (j < rows) rest.push(...knot(i, j), ...knot(i, j + 1));
      }
    }
  };
  const forward = [0, 0, NET_DEPTH - POST];
  weave([-x, 0, -NET_DEPTH], [2 * x, 0, 0], [0, y, 0]);
  weave([-x, y, -NET_DEPTH], [2 * x, 0, 0], forward);
  for (const side of [-x, x]) weave([side, 0, -NET_DEPTH], [0, y, 0], forward);
  const knots = new THREE.Float32BufferAttribute(rest, 3);
  const material = new THREE.LineBasicMaterial({ transparent: true, opacity: 0.22, depthWrite: false });
  const lines = new THREE.LineSegments(new THREE.BufferGeometry().setAttribute("position", knots), material);

  let stretched = false;
  function bulge(centre, radius) {
    const room = new THREE.Vector3(x, y, NET_DEPTH).subScalar(radius);
    const inside = centre?.clone().clamp(room.clone().negate(), room);
    const out = centre ? centre.clone().sub(inside) : new THREE.Vector3();
    if (!stretched && out.length() === 0) return;
    stretched = out.length() > 0;
    for (let i = 0, knot = new THREE.Vector3(); i < knots.count; i++) {
      knot.fromArray(rest, 3 * i);
      if (stretched) knot.addScaledVector(out, Math.exp(-1.5 * knot.distanceToSquared(inside)));
      knots.setXYZ(i, knot.x, knot.y, knot.z);
    }
    knots.needsUpdate = true;
  }
  return { lines, bulge };
}
