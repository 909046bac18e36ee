// The list of edits and their markers. Whatever comes from the server is set as text, never as markup.

// `among` lets the server ignore a click on a list that has since changed.
const ask = (what, index, details) => send({ do: what, index, among: state.edits.rows.length, ...details });
const toggleMute = (index) => ask("set", index, { path: ["muted"], value: state.edits.rows[index].muted ? null : true });
const small = (textContent, ariaLabel, onclick, more) =>
  element("button", { className: "small", textContent, ariaLabel, title: ariaLabel, onclick, ...more });

function fieldOf({ label, path, frame, value, removable }, index) {
  const name = path.length > 2 && path[0] !== "keys" ? `${label} of ${path[0]} ${path[1] + 1}` : label;
  const set = (to, ...deeper) => ask("set", index, { path: [...path, ...deeper], value: to });
  const number = (ariaLabel, defaultValue, change) =>
    onNumber(element("input", { type: "number", step: "any", ariaLabel, defaultValue }), change);
  let inputs;
  if (removable) inputs = [small("Remove", `Remove: ${label}`, () => set(null))];
  else if (frame !== undefined) inputs = [number(name, frame, (to) => ask("retime", index, { path, frame: to }))];
  else if (Array.isArray(value)) inputs = value.map((part, axis) => number(`${name}, ${"xyz"[axis]}`, part, (to) => set(to, axis)));
  else if (typeof value === "number") inputs = [number(name, value, (to) => set(to))];
  else inputs = [element("input", { type: "checkbox", ariaLabel: name, checked: value, onclick: () => set(!value) })];
  return element("div", { className: removable ? "field goal" : "field" }, element("span", {}, label), ...inputs);
}

function rowOf({ title, muted, fields }, index, rows) {
  const [selected, name] = [index === state.edits.selected, `edit ${index + 1}`];
  const onclick = () => ask("select", selected ? null : index);
  const row = element("li", {}, element("div", {},
    element("button", { className: "title", textContent: `${index + 1}. ${title}`, title, ariaLabel: `Select ${name}`, onclick }),
    small("Mute", `Mute ${name}`, () => toggleMute(index), { ariaPressed: muted }),
    small("×", `Delete ${name}`, (click) => click.detail < 2 && ask("delete", index)),
  ));
  row.classList.toggle("selected", selected);
  row.classList.toggle("muted", muted);
  if (!selected) return row;
  const shift = (text, label, by) => small(text, label, () => ask("reorder", index, { by }), { disabled: !rows[index + by] });
  const order = [element("span", {}, "Order"), shift("↑", "Make it earlier", -1), shift("↓", "Make it later", 1)];
  row.append(...fields.map((field) => fieldOf(field, index)), element("div", { className: "field" }, ...order));
  return row;
}

function markersOf({ title, muted, fields }, index) {
  const moments = fields.filter(({ frame, path }) => frame !== undefined && path[0] !== "times");
  return moments.map(({ path, frame }, count) => {
    const label = `Edit ${index + 1}, ${title}${moments.length > 1 ? ` (${count + 1})` : ""}`;
    const choose = () => (ask("select", index), send({ do: "seek", frame }));
    const mark = marker(label, frame, (to) => ask("retime", index, { path, frame: to }), choose);
    mark.classList.toggle("selected", index === state.edits.selected);
    mark.classList.toggle("muted", muted);
    return mark;
  });
}

function drawEdits() {
  if (!state.clip || !state.edits) return;
  const { rows, undo, redo } = state.edits;
  [$("undo").disabled, $("redo").disabled] = [!undo, !redo];
  keepingFocus($("rows"), rows.map(rowOf));
  keepingFocus(lane("marks"), rows.flatMap(markersOf));
  $("rows").querySelector(".selected")?.scrollIntoView({ block: "nearest" });
}

function drawQuality({ rows, faults }) {
  const cell = ([text, fails]) => element("td", { className: fails ? "fault" : "" }, text);
  const head = element("tr", {}, element("td"), element("th", {}, "Source"), element("th", {}, "Edit"));
  const body = rows.map(([name, ...cells]) => element("tr", {}, element("td", {}, name), ...cells.map(cell)));
  $("quality").replaceChildren(
    element("table", {}, head, ...body),
    ...faults.map((fault) => element("div", { className: "fault" }, fault)),
  );
}
