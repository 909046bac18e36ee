// Skinning and lighting in WebGL 2, lit as render/picture.py lights its pictures.
// Matrices are 16 numbers, column by column.

const SHADOW_SIZE = 2048;
const JOINT_FLOATS = 10; // translation, scale, rotation
const VERTEX_LAYOUT = [3, 3, 2, 4, 4]; // position, normal, uv, joints, weights

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (v) => v.map((value) => value / Math.hypot(...v));
const step = (from, direction, distance) => from.map((value, i) => value + distance * direction[i]);

function multiply(a, b) {
  const out = new Float32Array(16);
  for (let i = 0; i < 16; i++) {
    for (let k = 0; k < 4; k++) out[i] += a[4 * k + (i & 3)] * b[(i & 12) + k];
  }
  return out;
}

function rigid(place, [x, y, z, w]) {
  return [
    1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0,
    2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0,
    2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0,
    ...place, 1,
  ];
}

/** From the world to the frame of an eye that looks against the unit vector `back`. */
function looking(eye, back) {
  const right = unit(cross([0, 1, 0], back));
  const axes = [right, cross(back, right), back];
  const columns = [0, 1, 2].flatMap((i) => [...axes.map((axis) => axis[i]), 0]);
  return [...columns, ...axes.map((axis) => -dot(axis, eye)), 1];
}

/** The rows of `width` numbers either side of a fractional `index`, and the share of the later one. */
function neighbours(table, width, index) {
  const last = table.length / width - 1;
  const row = (number) => table.subarray(width * number, width * (number + 1));
  const before = Math.min(Math.floor(index), last);
  return [row(before), row(Math.min(before + 1, last)), index - before];
}

/** Each joint's world matrix. A joint's scale swells its own skin and is not inherited. */
function pose(actor, frame) {
  const [before, after, share] = neighbours(actor.frames, JOINT_FLOATS * actor.parents.length, frame);
  const worlds = [];
  return actor.parents.map((parent, joint) => {
    const [a, b] = [before, after].map((row) => row.subarray(JOINT_FLOATS * joint, JOINT_FLOATS * (joint + 1)));
    const sign = dot(a.subarray(6), b.subarray(6)) < 0 ? -1 : 1;
    const mixed = Array.from(a, (value, i) => value + share * ((i < 6 ? 1 : sign) * b[i] - value));
    const local = rigid(mixed.slice(0, 3), unit(mixed.slice(6)));
    worlds.push(parent < 0 ? local : multiply(worlds[parent], local));
    return worlds[joint].map((value, i) => (i < 12 ? value * mixed[3 + (i >> 2)] : value));
  });
}

const SKINNING = `
  layout(location = 0) in vec3 position;
  layout(location = 1) in vec3 restNormal;
  layout(location = 2) in vec2 restUv;
  layout(location = 3) in vec4 joints;
  layout(location = 4) in vec4 weights;
  uniform highp sampler2D palette;
  uniform mat4 camera;
  out vec3 place, normal;
  out vec2 uv;
  void main() {
    mat4 blend = mat4(0.0);
    for (int slot = 0; slot < 4; slot++)
      for (int column = 0; column < 4; column++)
        blend[column] += weights[slot] * texelFetch(palette, ivec2(column, int(joints[slot])), 0);
    place = (blend * vec4(position, 1.0)).xyz;
    normal = mat3(blend) * restNormal;
    uv = restUv;
    gl_Position = camera * vec4(place, 1.0);
  }`;

const SURFACE = `
  in vec3 place, normal;
  in vec2 uv;
  uniform sampler2D picture;
  uniform float cutout;
  vec3 texel() {
    vec4 value = texture(picture, uv);
    if (value.a < cutout) discard;
    return value.rgb;
  }`;

const DISPLAY = `
  out vec4 pixel;
  void show(vec3 light) {
    vec3 over = max(light - KNEE, 0.0) / (1.0 - KNEE);
    light = min(light, KNEE) + (1.0 - KNEE) * over / (1.0 + over);
    pixel = vec4(mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
  }`;

const LIT = `${SURFACE}${DISPLAY}
  uniform highp sampler2DShadow shadows;
  uniform mat4 sunCamera;
  uniform vec3 eye, color;
  uniform float gloss, shadowTexel;
  float sunlight(vec3 n) {
    vec3 seen = 0.5 + 0.5 * (sunCamera * vec4(place + 2.5 * shadowTexel * n, 1.0)).xyz;
    if (seen != clamp(seen, 0.0, 1.0)) return 1.0;
    float lit = 0.0;
    for (int tap = 0; tap < 4; tap++)
      lit += texture(shadows, seen + vec3(float(tap & 1) - 0.5, float(tap >> 1) - 0.5, -1.0) / ${SHADOW_SIZE}.0);
    return 0.25 * lit;
  }
  void main() {
    vec3 albedo = color * texel(), n = normalize(normal), back = normalize(eye - place);
    if (!gl_FrontFacing && dot(n, back) < 0.0) n = -n;
    float sun = sunlight(n) * max(dot(n, SUN_DIRECTION), 0.0);
    vec3 light = mix(BOUNCE, SKY, 0.5 + 0.5 * n.y) + sun * SUN + HEADLIGHT * max(dot(n, back), 0.0);
    show(albedo * light + 0.5 * gloss * sun * pow(max(dot(n, normalize(SUN_DIRECTION + back)), 0.0), 24.0));
  }`;

const SKY_CORNERS = `
  uniform mat4 camera;
  out vec3 ray;
  void main() {
    gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0.0, 1.0);
    vec4 far = inverse(camera) * gl_Position;
    ray = far.xyz / far.w;
  }`;

const SKY_COLOUR = `${DISPLAY}
  in vec3 ray;
  uniform vec3 eye;
  void main() { show(mix(HORIZON, ZENITH, clamp(2.5 * normalize(ray - eye).y, 0.0, 1.0))); }`;

function compile(gl, lights, vertex, fragment) {
  const constants = Object.entries(lights).map(
    ([name, value]) => `#define ${name} ${Array.isArray(value) ? "vec3" : "float"}(${value})\n`,
  );
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${constants.join("")}${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  ["palette", "picture", "shadows"].forEach((name, slot) => gl.uniform1i(gl.getUniformLocation(program, name), slot));
  return (uniforms) => {
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name);
      if (value.length === 16) gl.uniformMatrix4fv(place, false, value);
      else if (value.length === 3) gl.uniform3fv(place, value);
      else gl.uniform1f(place, value);
    }
  };
}

function bindTexture(gl, slot, texture) {
  gl.activeTexture(gl.TEXTURE0 + slot);
  gl.bindTexture(gl.TEXTURE_2D, texture);
}

function newTexture(gl, slot, parameters) {
  const texture = gl.createTexture();
  bindTexture(gl, slot, texture);
  for (const [name, value] of Object.entries(parameters)) {
    gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], gl[value]);
  }
  return texture;
}

/** A colour texture from a PNG or JPEG file. With none, or one that cannot be read, it is white. */
async function loadPicture(gl, file) {
  const white = new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  const options = { premultiplyAlpha: "none" };
  const image = file ? await createImageBitmap(new Blob([file]), options).catch(() => white) : white;
  const texture = newTexture(gl, 1, { MIN_FILTER: "LINEAR_MIPMAP_LINEAR" });
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}

function loadMesh(gl, mesh, read) {
  const arrays = gl.createVertexArray();
  gl.bindVertexArray(arrays);
  for (const [kind, span] of [[gl.ARRAY_BUFFER, mesh.vertices], [gl.ELEMENT_ARRAY_BUFFER, mesh.faces]]) {
    gl.bindBuffer(kind, gl.createBuffer());
    gl.bufferData(kind, read(span), gl.STATIC_DRAW);
  }
  let start = 0;
  VERTEX_LAYOUT.forEach((size, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 64, 4 * start);
    start += size;
  });
  const palette = newTexture(gl, 0, { MIN_FILTER: "NEAREST", MAG_FILTER: "NEAREST" });
  return { ...mesh, arrays, palette, inverseBinds: new Float32Array(read(mesh.inverseBinds)) };
}

/** A function that draws the scene at a time, from `back` (a unit vector) of `target`. */
async function createPainter(canvas, data, read) {
  const gl = canvas.getContext("webgl2");
  if (!gl) throw new Error("it needs a browser with WebGL 2");
  const lit = compile(gl, data.lights, SKINNING, LIT);
  const depth = compile(gl, data.lights, SKINNING, `${SURFACE} void main() { texel(); }`);
  const sky = compile(gl, data.lights, SKY_CORNERS, SKY_COLOUR);
  const actors = [...data.actors, data.backdrop].map((actor) => ({
    parents: actor.parents,
    frames: new Float32Array(read(actor.frames)),
    meshes: actor.meshes.map((mesh) => loadMesh(gl, mesh, read)),
  }));
  const meshes = actors.flatMap((actor) => actor.meshes);
  const casters = actors.slice(0, -1).flatMap((actor) => actor.meshes);
  const pictures = {};
  for (const { texture } of meshes) pictures[texture] ??= await loadPicture(gl, texture && read(texture));

  const shadows = newTexture(gl, 2, { MIN_FILTER: "LINEAR", COMPARE_MODE: "COMPARE_REF_TO_TEXTURE" });
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE);
  const shadowBuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, shadowBuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadows, 0);

  function skin(actor, frame) {
    const worlds = pose(actor, frame);
    for (const { joints, inverseBinds, palette } of actor.meshes) {
      const rows = new Float32Array(inverseBinds.length);
      joints.forEach((joint, i) => rows.set(multiply(worlds[joint], inverseBinds.subarray(16 * i)), 16 * i));
      bindTexture(gl, 0, palette);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 4, joints.length, 0, gl.RGBA, gl.FLOAT, rows);
    }
  }

  function drawMeshes(program, drawn) {
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    for (const { arrays, palette, texture, color, gloss, cutout, faces } of drawn) {
      program({ color, gloss, cutout: cutout ? 0.5 : 0 });
      bindTexture(gl, 0, palette);
      bindTexture(gl, 1, pictures[texture]);
      gl.bindVertexArray(arrays);
      gl.drawElements(gl.TRIANGLES, faces[1] / 4, gl.UNSIGNED_INT, 0);
    }
    gl.disable(gl.DEPTH_TEST);
  }

  return (time, { target, radius, back }) => {
    for (const actor of actors) skin(actor, time * data.fps);
    const { width, height } = canvas;

    const reach = 4 * radius;
    const box = [1 / reach, 0, 0, 0, 0, 1 / reach, 0, 0, 0, 0, -0.5 / reach, 0, 0, 0, 0, 1];
    const sunCamera = multiply(box, looking(target, data.lights.SUN_DIRECTION));
    gl.bindFramebuffer(gl.FRAMEBUFFER, shadowBuffer);
    gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    depth({ camera: sunCamera });
    drawMeshes(depth, casters);

    const focal = 1 / Math.tan(data.fieldOfView / 2);
    const [near, side] = [0.15 * radius * focal, focal * Math.min(width, height)];
    const eye = step(target, back, radius * focal);
    const lens = [side / width, 0, 0, 0, 0, side / height, 0, 0, 0, 0, -1, -1, 0, 0, -2 * near, 0];
    const camera = multiply(lens, looking(eye, back));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    sky({ camera, eye });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    lit({ camera, eye, sunCamera, shadowTexel: (2 * reach) / SHADOW_SIZE });
    // From behind the goal, the stand would be in the way.
    drawMeshes(lit, eye[2] > data.backdropFront ? meshes : casters);
  };
}
