// The puppet page's pointer and keys. A pad over the canvas shows where the pointer's range lies.
const { life, viewer, send } = window.cleansheet;
const RANGE = 0.29; // Of the canvas's shorter side, from its middle to an input of 1.

document.getElementById("puppet-pad")?.remove();
const pad = document.createElement("div");
pad.id = "puppet-pad";
pad.style.cssText =
  "position:fixed;pointer-events:none;border:1px solid #fff3;border-radius:8px;font:14px sans-serif;color:#fffc";
const dot = document.createElement("div");
dot.style.cssText =
  "position:absolute;left:50%;top:50%;width:12px;height:12px;margin:-6px;border-radius:6px;background:#2eb872";
const caption = document.createElement("div");
caption.style.cssText = "position:absolute;left:0;bottom:100%;padding:4px;white-space:pre";
pad.append(dot, caption);
document.body.append(pad);

window.cleansheet.puppet = (text, x, y) => {
  const box = viewer()?.canvas?.getBoundingClientRect();
  if (!box) return;
  const half = RANGE * Math.min(box.width, box.height);
  Object.assign(pad.style, {
    left: `${box.left + box.width / 2 - half}px`,
    top: `${box.top + box.height / 2 - half}px`,
    width: `${2 * half}px`,
    height: `${2 * half}px`,
  });
  Object.assign(dot.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
  caption.textContent = text;
};

const options = { signal: life.signal, capture: true };
const clamp = (value) => Math.min(Math.max(value, -1), 1);

// The pointer counts only while its button is down, so that a trip to the panel upsets nothing.
let held = false;
function point(event) {
  const box = pad.getBoundingClientRect();
  const x = (2 * (event.clientX - box.left)) / box.width - 1;
  const y = 1 - (2 * (event.clientY - box.top)) / box.height;
  send({ pointer: held ? [clamp(x), clamp(y)] : null });
}
addEventListener(
  "pointerdown",
  (event) => {
    if (event.button !== 0 || event.target.tagName !== "CANVAS") return;
    event.stopPropagation(); // Or the drag would turn the camera.
    document.activeElement?.blur();
    held = true;
    point(event);
  },
  options,
);
addEventListener("pointermove", (event) => held && point(event), options);
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(
    name,
    (event) => {
      if (!held || (name === "blur" && event.target !== window)) return;
      held = false;
      point(event);
    },
    options,
  );
}

// A button that was clicked must not keep Enter, which would press it again.
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur(), options);

addEventListener(
  "keydown",
  (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "INPUT") return;
    if (!/^([a-z0-9 ]|Backspace|Enter)$/i.test(event.key)) return;
    if (event.key === "Enter" && event.target.tagName === "BUTTON") return;
    event.stopPropagation(); // Or W, A, S and D would fly the camera.
    event.preventDefault();
    if (!event.repeat) send({ key: event.key === " " ? "space" : event.key.toLowerCase() });
  },
  options,
);
