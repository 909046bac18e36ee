// The page's half of hud.py. Whatever comes from the server is set as text, never as markup.
const hud = Object.assign(document.createElement("div"), { id: "hud" });
const $ = (id) => hud.querySelector(`#${id}`);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const SPEEDS = { "0.1×": 0.1, "¼×": 0.25, "½×": 0.5, "1×": 1 };
const HINT = "Click the goal to shoot. Hold and pull down for power, sideways for curl.";
const LATER_HINT = "Pull down for power, sideways for curl. Drag the ball for a free kick.";
let scrubbing = false;

const PARTS = {
  score({ goals, stopped, results, shots, final }) {
    $("score").hidden = false;
    [$("goals").textContent, $("stopped").textContent, $("final").textContent] = [goals, stopped, final];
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
    $("verdict").dataset.outcome = verdict.outcome;
    $("verdict").classList.toggle("stale", !verdict.fresh);
    $("title").textContent = verdict.title;
    $("reason").textContent = verdict.fresh ? verdict.reason : `${verdict.title.replace(/\w$/, "$&.")} ${verdict.reason}`;
    $("figures").textContent = verdict.figures.join("  ·  ");
  },

  play(play) {
    state.play = play;
    $("hint").textContent = play.taken ? LATER_HINT : HINT;
    $("watch").hidden = !play.taken;
    $("penalty").hidden = play.penalty;
  },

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

function listenToControls() {
  const [watch, resume] = [() => send({ do: "replay" }), () => send({ do: "resume" })];
  [$("watch").onclick, $("resume").onclick] = [watch, resume];
  $("penalty").onclick = () => send({ do: "place", x: 0, z: 11 });
  $("notice").onclick = () => ($("notice").hidden = true);
  $("pause").onclick = () => send({ do: "replay", playing: !state.replay.playing });
  $("scrub").oninput = () => send({ do: "replay", time: $("scrub").valueAsNumber, playing: false });
  $("scrub").onpointerdown = () => (scrubbing = true);
  $("scrub").onpointerup = $("scrub").onpointercancel = () => (scrubbing = false);
  addButtons("speeds", Object.keys(SPEEDS), (label) => send({ do: "replay", speed: SPEEDS[label] }));
  addButtons("cameras", Object.keys(CAMERAS), (label) => (state.camera = label));
  const shortcut = (event) => {
    if (event.ctrlKey || event.metaKey || event.target.type === "text") return;
    ({ r: watch, Escape: resume })[event.key]?.();
  };
  addEventListener("keydown", shortcut, { signal: life.signal });
}

// On a phone viser's panel starts open, over the goal. It has no setting for that.
function foldPanel() {
  if (!matchMedia("(max-width: 36em)").matches) return;
  const sheet = [...document.querySelectorAll(".mantine-Paper-root")].find(({ style }) => style.position === "fixed");
  if (sheet && !sheet.dataset.folded) {
    sheet.dataset.folded = true;
    sheet.querySelector("[style*='cursor: pointer']")?.click();
  }
}

function everyFrame(now) {
  if (life.signal.aborted) return hud.remove();
  requestAnimationFrame(everyFrame);
  if (!viewer()?.cameraControl || !root()) return;
  if (!hud.isConnected) viewer().canvas.parentElement.append(hud);
  foldPanel();
  direct(now);
  drawAim(now);
  $("live").hidden = !state.play?.open || !!state.replay || !!pull;
  $("replay").hidden = !state.replay;
  $("verdict").hidden = !state.verdict || state.placing;
  markChosen("cameras", (label) => label === state.camera);
}

cleansheet.show = (part, value) => PARTS[part](value);

cleansheet.start = (markup, style, goal) => {
  document.title = "cleansheet";
  state.goal = goal;
  hud.innerHTML = markup;
  hud.append(element("style", { textContent: style }));
  // viser takes any pointer event inside its canvas's box for its own.
  for (const type of ["pointerdown", "wheel"]) hud.addEventListener(type, (event) => event.stopPropagation());
  listenToPointer();
  listenToControls();
  requestAnimationFrame(everyFrame);
};
cleansheet.toScreen = toScreen;
