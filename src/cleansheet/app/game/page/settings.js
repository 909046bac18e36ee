// The page's half of settings.py. A control only asks: what it shows is what the server last said.
const UPLOAD_PART = 4 << 20; // bytes in a message.
const OFFSET_SETTLES = 300; // ms that the slider rests before its value is sent.

function upload(kind, accept) {
  const chooser = element("input", { type: "file", accept });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    for (let start = 0, last = false; !last; start += UPLOAD_PART) {
      const part = new Uint8Array(await file.slice(start, start + UPLOAD_PART).arrayBuffer());
      last = start + UPLOAD_PART >= file.size;
      send({ do: "upload", kind, name: file.name, start, part, last });
    }
  };
  chooser.click();
}

const showOffset = () => ($("metres").textContent = `${$("offset").valueAsNumber.toFixed(2)} m`);

function showSettings(values) {
  for (const [name, value] of Object.entries(values)) $(name).value = value;
  showOffset();
}

function showOverlays(names) {
  for (const box of $("overlays").querySelectorAll("input")) box.checked = names.includes(box.name);
}

function listenToSettings({ lists, most_offset, overlays, clip_files }) {
  for (const [name, options] of Object.entries(lists)) {
    $(name).append(...options.map((option) => new Option(option)));
    $(name).onchange = () => {
      send({ do: "set", [name]: $(name).value });
      if ($(name).dataset.clicked) $(name).blur(); // Or the arrows that aim would change it again.
    };
    $(name).onpointerdown = () => ($(name).dataset.clicked = "yes");
    $(name).onblur = () => delete $(name).dataset.clicked;
  }
  let settling;
  $("offset").max = most_offset;
  $("offset").oninput = () => {
    showOffset();
    clearTimeout(settling);
    settling = setTimeout(send, OFFSET_SETTLES, { do: "set", offset: $("offset").valueAsNumber });
  };
  for (const [name, title] of Object.entries(overlays)) {
    const box = element("input", { type: "checkbox", name, onchange: () => send({ do: "overlay", name, on: box.checked }) });
    $("overlays").append(element("label", { title }, box, ` ${name}`));
  }
  $("character").onclick = () => upload("character", ".glb,.gltf,.vrm,.fbx");
  $("clips").onclick = () => upload("clips", clip_files);
  $("built-in").onclick = () => send({ do: "built_in" });
  $("download").onclick = () => send({ do: "download" });
  $("more").onclick = () => ([$("more").ariaExpanded, $("drawer").hidden] = [$("drawer").hidden, !$("drawer").hidden]);
}
