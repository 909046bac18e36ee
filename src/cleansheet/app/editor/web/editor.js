// The page's half of timeline.py: what the server shows, the views and the keys.
const PARTS = {
  clip() {
    for (const draw of [drawRuler, drawKeyPoses, drawContacts, drawEdits, drawPlayhead]) draw();
  },
  edits: drawEdits,
  playhead: drawPlayhead,
  plots: () => (drawPlots(), drawPlayhead()),
  quality: drawQuality,
  recipe: (text) => ($("recipe").textContent = text),
  refusal: (text) => Object.assign($("refusal"), { hidden: !text, textContent: text }),
};

// Fills the picture with him, seen from `turn` radians to his left, or from where the camera is.
function frameHim(turn) {
  const { camera } = viewer();
  const { middle, radius, heading } = state.playhead;
  const { eye, target } = cleansheet.view();
  const from = turn === undefined ? eye.map((part, axis) => part - target[axis]) : [Math.sin(heading + turn), 0, Math.cos(heading + turn)];
  const half = Math.atan(Math.tan((camera.fov * Math.PI) / 360) * Math.min(camera.aspect, 1));
  const scale = radius / Math.sin(half) / Math.hypot(...from);
  cleansheet.look(middle.map((part, axis) => part + scale * from[axis]), middle);
}

function shortcut(event) {
  const { target, key, shiftKey } = event;
  const command = event.ctrlKey || event.metaKey;
  if (command && key.toLowerCase() === "z" && !target.dataset.typing) {
    event.preventDefault();
    return send({ do: shiftKey ? "redo" : "undo" });
  }
  if (command || event.altKey || !state.playhead) return;
  if (target.closest("input, select, textarea, [role=slider], [role=tab]")) return;
  if (key === " " && target.matches("button:focus-visible")) return;
  const step = (by) => (target.nudge ?? ((by) => send({ do: "step", by })))(shiftKey ? 10 * by : by);
  const selected = state.edits.selected;
  const buttons = { " ": "play", Home: "first", End: "last", 1: "front", 3: "side", f: "fit" };
  const action = buttons[key] ? $(buttons[key]).onclick : {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    i: () => send({ do: "loop_here", end: 0 }),
    o: () => send({ do: "loop_here", end: 1 }),
    m: () => selected !== null && toggleMute(selected),
    Delete: () => selected !== null && ask("delete", selected),
    Escape: () => ask("select", null),
  }[key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation(); // viser would fly the camera.
  action();
}

cleansheet.show = (part, value) => PARTS[part]((state[part] = value));

cleansheet.start = (page) => {
  document.title = "cleansheet edit";
  document.body.append(page);
  listenToTimeline();
  const tabs = [...page.querySelectorAll("[data-tab]")];
  for (const tab of tabs) {
    tab.onclick = () => tabs.forEach((each) => ([each.ariaPressed, $(each.dataset.tab).hidden] = [each === tab, each !== tab]));
  }
  for (const id of ["undo", "redo"]) $(id).onclick = () => send({ do: id });
  $("front").onclick = () => frameHim(0);
  $("side").onclick = () => frameHim(Math.PI / 2);
  $("fit").onclick = () => frameHim();
  // A button that was clicked must not keep the space bar.
  page.addEventListener("click", ({ target, detail }) => detail && target.closest("button:not(.marker)")?.blur());
  addEventListener("keydown", shortcut, { capture: true, signal: life.signal });
};

// The dots show through him, in their own colours and with a dark rim, whatever he wears.
cleansheet.adjust("/handles", (part) => {
  if (!part.material?.isMeshStandardMaterial) return;
  part.renderOrder = 10;
  part.material.onBeforeCompile = (shader) => {
    const flat = "gl_FragColor = vec4(diffuse * smoothstep(0.55, 0.7, dot(normal, normalize(vViewPosition))), 1.0);";
    shader.fragmentShader = shader.fragmentShader.replace("#include <tonemapping_fragment>", flat);
  };
  Object.assign(part.material, { depthTest: false, transparent: true, needsUpdate: true });
});
