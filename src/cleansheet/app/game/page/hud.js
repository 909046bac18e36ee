// The page's half of hud.py. Whatever comes from the server is set as text, never as markup.
const SPEEDS = { "0.1×": 0.1, "¼×": 0.25, "½×": 0.5, "1×": 1 };
const HINTS = {
  pointer: "Click the goal to shoot, or flick the ball, or use the arrows and Space. Hold and pull down for power, sideways for curl.",
  touch: "Flick the ball at the goal, or tap where you want it. A faster flick is harder, and a bent one curls.",
  placing: "Put the ball down anywhere, or use the arrows and then Space.",
};
const SILENCE = 180; // Frames with no pose, after which the server is taken to have gone.
const GONE = "The game has stopped. Start it again, and this page will carry on.";
let silent = 0;
let scrubbing = false;

const PARTS = {
  score({ goals, stopped, results, shots, final }) {
    $("score").hidden = false;
    [$("goals").textContent, $("stopped").textContent, $("final").textContent] = [goals, stopped, final && `${final}.`];
    const marks = Array.from({ length: shots }, (_, index) => {
      const [title, scored] = [results[index], results[index] === "goal"];
      if (!title) return element("i");
      return element("i", { title, className: scored ? "scored" : "stopped", textContent: scored ? "✓" : "×" });
    });
    $("kicks").replaceChildren(...marks);
  },

  verdict(verdict) {
    state.verdict = verdict;
    if (!verdict) return;
    $("title").dataset.outcome = verdict.outcome;
    $("title").textContent = verdict.title;
    $("reason").textContent = `${verdict.title.replace(/\w$/, "$&.")} ${verdict.reason}`;
    $("figures").textContent = verdict.figures.join("  ·  ");
  },

  play(play) {
    state.play = play;
    $("watch").disabled = $("download").disabled = !play.taken || !play.open;
    $("free-kick").disabled = $("penalty").disabled = !play.open;
    $("penalty").hidden = play.penalty;
    $("drill").ariaPressed = play.drill;
  },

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
  const button = { r: "watch", n: "restart", b: "free-kick", Escape: "resume", " ": state.replay && "pause" }[key];
  if (button) $(button).click();
  else if (state.replay || !aimByKey(event)) return state.replay || event.stopPropagation(); // viser would fly the camera.
  event.preventDefault();
  event.stopPropagation();
}

function listenToControls(page) {
  const asks = (id, request) => ($(id).onclick = () => ((state.placing = false), send(request())));
  asks("watch", () => ({ do: "replay" }));
  asks("resume", () => ({ do: "resume" }));
  asks("restart", () => ({ do: "restart" }));
  asks("drill", () => ({ do: "drill", on: !state.play?.drill }));
  asks("penalty", () => ({ do: "place", x: 0, z: 11 }));
  asks("pause", () => ({ do: "replay", playing: !state.replay.playing }));
  $("free-kick").onclick = () => (state.placing = !state.placing && !state.replay && !!state.play);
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

function everyFrame(now) {
  if (life.signal.aborted) return;
  requestAnimationFrame(everyFrame);
  if (!viewer()?.cameraControl || !root()) return;
  direct(now);
  drawAim(now);
  if (state.play && ++silent === SILENCE) PARTS.notice({ text: GONE, bad: true });
  const hint = HINTS[state.placing ? "placing" : matchMedia("(pointer: coarse)").matches ? "touch" : "pointer"];
  if ($("hint").textContent !== hint) $("hint").textContent = hint;
  $("live").hidden = !state.play || !!state.replay;
  $("replay").hidden = !state.replay;
  $("verdict").hidden = !state.verdict || !!state.placing;
  $("hint").hidden = !state.play?.open;
  $("title").hidden = !state.verdict?.fresh || !!state.placing;
  $("free-kick").ariaPressed = !!state.placing;
  markChosen("cameras", (label) => label === state.camera);
}

const { pose } = cleansheet;
cleansheet.pose = (...details) => {
  if (silent >= SILENCE) PARTS.notice({ text: "" });
  silent = 0;
  pose(...details);
};

cleansheet.show = (part, value) => PARTS[part](value);

cleansheet.start = (page, goal, choices) => {
  document.title = "cleansheet";
  state.goal = goal;
  document.body.append(page);
  listenToPointer();
  listenToControls(page);
  listenToSettings(choices);
  requestAnimationFrame(everyFrame);
};
