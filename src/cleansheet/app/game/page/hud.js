// The page's half of hud.py. Whatever comes from the server is set as text, never as markup.
const SPEEDS = { "0.1×": 0.1, "¼×": 0.25, "½×": 0.5, "1×": 1 };
// For a pointer and keys, and for a finger.
const HINTS = {
  "shoot-out": [
    "Click the goal to shoot, or flick the ball, or use the arrows and Space. Hold and pull down for power, sideways for curl.",
    "Flick the ball at the goal, or tap where you want it. A faster flick is harder, and a bent one curls.",
  ],
  "free-kick": [
    "Click the goal, or use the arrows and Space. A gentle, high shot dips over the wall. Hold and pull sideways to curl it.",
    "Flick or tap. A gentle, high shot dips over the wall, and a bent flick curls.",
  ],
  "one-on-one": ["Click, or press Space, to run at him.", "Tap to run at him."],
  dribble: [
    "Click the goal to shoot, or just over the bar to chip. Click the grass to swerve. Keys: arrows and Space, A and D.",
    "Tap the goal to shoot, or just over the bar to chip. Tap the grass to swerve.",
  ],
  corner: [
    "Click the goal to aim the header, or use the arrows and Space. The cross comes to the ring, if he lets it.",
    "Tap the goal to aim the header. The cross comes to the ring, if he lets it.",
  ],
  keeper: [
    "Click or press Space when you are ready. Then click the red ring to dive, or press an arrow (with Shift for high).",
    "Tap when you are ready. Then tap the red ring to dive.",
  ],
  dive: ["Click the red ring to dive, or press an arrow (with Shift for high).", "Tap the red ring to dive."],
  loose: ["Click the goal, or press Space, to follow up.", "Tap the goal to follow up."],
  placing: ["Click where you want it, or use the arrows and then Space.", "Tap where you want it."],
};
const SILENCE = 180; // Frames with no pose, after which the server is taken to have gone.
const GONE = "The game has stopped. Start it again, and this page will carry on.";
let silent = 0;
let scrubbing = false;

const PARTS = {
  score({ yours, theirs, opponent, results, shots, final }) {
    $("score").hidden = false;
    for (const [id, text] of Object.entries({ yours, theirs, opponent, final: final && `${final}.` })) $(id).textContent = text;
    const marks = Array.from({ length: shots }, (_, index) => {
      const [title, won] = results[index] ?? [];
      if (!title) return element("i");
      return element("i", { title, className: won ? "won" : "lost", textContent: won ? "✓" : "×" });
    });
    $("kicks").replaceChildren(...marks);
  },

  verdict(verdict) {
    state.verdict = verdict;
    if (!verdict) return;
    $("reason").textContent = `${verdict.title.replace(/\w$/, "$&.")} ${verdict.reason}`;
    $("figures").textContent = verdict.figures.join("  ·  ");
  },

  play(play) {
    state.play = play;
    $("watch").disabled = $("download").disabled = !play.taken || !play.open;
    Object.assign($("move"), { hidden: !play.moved, disabled: !play.open, textContent: `Move the ${play.moved}` });
    $("mark").dataset.mode = play.mode;
    if (!play.moved || !play.open) state.placing = false;
    for (const button of $("modes").children) button.ariaPressed = button.name === play.mode;
    $("drill").ariaPressed = play.drill;
  },

  sounds: playSounds,
  settings: showSettings,
  overlays: showOverlays,

  replay(replay) {
    if (replay && !state.replay) state.camera = "Close";
    state.replay = replay;
    if (!replay) return;
    $("scrub").max = replay.duration;
    if (!scrubbing) $("scrub").value = replay.time;
    $("clock").textContent = `${replay.time.toFixed(2)} s`;
    $("pause").textContent = replay.playing ? "Pause" : "Play";
    markChosen("speeds", (label) => SPEEDS[label] === replay.speed);
  },

  legend(entries) {
    $("legend").hidden = !entries.length;
    const rows = entries.map(([name, color]) => {
      const row = element("div");
      row.append(element("i", { style: `background: rgb(${color.map(Number)})` }), name);
      return row;
    });
    $("legend").replaceChildren(...rows);
  },

  controller(name) {
    Object.assign($("controller"), { hidden: !name, textContent: name });
  },

  notice({ text, bad }) {
    Object.assign($("notice"), { hidden: !text, textContent: text, className: bad ? "bad" : "" });
  },

  progress(progress) {
    $("progress").hidden = !progress;
    if (!progress) return;
    $("progress").classList.toggle("first", progress.first);
    $("doing").textContent = `${progress.doing}…`;
    $("done").style.width = `${100 * progress.share}%`;
  },
};

function markChosen(group, chosen) {
  for (const button of $(group).children) button.ariaPressed = chosen(button.textContent);
}

function addButtons(group, labels, choose) {
  $(group).append(...labels.map((label) => element("button", { textContent: label, onclick: () => choose(label) })));
}

function shortcut(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !state.play) return;
  if (target.matches("select, input[type=range]") || (key === " " && target.matches("button, input"))) return;
  const id = { r: "watch", n: "restart", b: "move", m: "mute", escape: "resume", " ": state.replay && "pause" }[key.toLowerCase()];
  const button = id ? $(id) : $("modes").children[key - 1];
  if (button) button.click();
  else if (state.replay || !aimByKey(event)) return state.replay || event.stopPropagation(); // viser would fly the camera.
  event.preventDefault();
  event.stopPropagation();
}

function listenToControls(page, modes) {
  const asks = (id, request) => ($(id).onclick = () => ((state.placing = false), send(request())));
  asks("watch", () => ({ do: "replay" }));
  asks("resume", () => ({ do: "resume" }));
  asks("restart", () => ({ do: "restart" }));
  asks("drill", () => ({ do: "drill", on: !state.play?.drill }));
  asks("pause", () => ({ do: "replay", playing: !state.replay.playing }));
  $("move").onclick = () => (state.placing = !state.placing && !state.replay && !!state.play?.moved);
  for (const [name, textContent] of Object.entries(modes)) {
    const onclick = () => ((state.placing = false), send({ do: "mode", mode: name }));
    $("modes").append(element("button", { name, textContent, onclick, title: $("modes").children.length + 1 }));
  }
  $("notice").onclick = () => ($("notice").hidden = true);
  $("scrub").oninput = () => send({ do: "replay", time: $("scrub").valueAsNumber, playing: false });
  $("scrub").onpointerdown = () => (scrubbing = true);
  $("scrub").onpointerup = $("scrub").onpointercancel = () => (scrubbing = false);
  addButtons("speeds", Object.keys(SPEEDS), (label) => send({ do: "replay", speed: SPEEDS[label] }));
  addButtons("cameras", Object.keys(CAMERAS), (label) => (state.camera = label));
  // What was clicked must not keep the keys.
  page.addEventListener("click", ({ target, detail }) => detail && target.closest("button, input")?.blur());
  addEventListener("keydown", shortcut, { capture: true, signal: life.signal });
}

function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function everyFrame(now) {
  if (life.signal.aborted) return;
  requestAnimationFrame(everyFrame);
  if (!viewer()?.cameraControl || !root()) return;
  direct(now);
  drawAim(now);
  if (state.play && ++silent === SILENCE) PARTS.notice({ text: GONE, bad: true });
  const { mode, control, open, loose } = state.play ?? {};
  const doing = state.placing ? "placing" : loose ? "loose" : open ? mode : control;
  write("hint", HINTS[doing]?.[Number(matchMedia("(pointer: coarse)").matches)] ?? "");
  const title = loose ? { title: "Rebound!" } : state.verdict?.fresh && !state.placing && state.verdict;
  $("title").hidden = !title;
  $("title").dataset.outcome = title?.outcome ?? "";
  write("title", title?.title ?? "");
  $("live").hidden = !state.play || !!state.replay;
  $("replay").hidden = !state.replay;
  $("verdict").hidden = !state.verdict || !!state.placing;
  $("move").ariaPressed = !!state.placing;
  markChosen("cameras", (label) => label === state.camera);
}

const { pose } = cleansheet;
cleansheet.pose = (...details) => {
  if (silent >= SILENCE) PARTS.notice({ text: "" });
  silent = 0;
  pose(...details);
};

cleansheet.show = (part, value) => PARTS[part](value);

cleansheet.start = (page, goal, choices, modes) => {
  document.title = "cleansheet";
  state.goal = goal;
  document.body.append(page);
  listenToPointer();
  listenToControls(page, modes);
  listenForSound();
  listenToSettings(choices);
  requestAnimationFrame(everyFrame);
};
