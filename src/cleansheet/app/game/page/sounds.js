// The game's sounds, made of oscillators and filtered noise. A browser allows none before a click or a key.
const MUTED = "cleansheet-muted"; // The key under which the browser remembers it.
const LOUDEST = 25; // m/s of a blow that is played at full volume.
const SILENT = 0.001; // The gain at which a fade ends. An exponential one cannot reach zero.
let [audio, hiss] = [null, null];

// Plays `source` through `last`, rising to `gain` in `attack` seconds and gone after `length`.
function sound(source, last, gain, attack, length) {
  const [envelope, now] = [new GainNode(audio), audio.currentTime];
  envelope.gain.setValueAtTime(0, now).linearRampToValueAtTime(gain, now + attack).exponentialRampToValueAtTime(SILENT, now + length);
  last.connect(envelope).connect(audio.destination);
  source.start(now);
  source.stop(now + length);
}

// A sine that slides between two pitches in Hz.
function tone(from, to, gain, length) {
  const source = new OscillatorNode(audio);
  source.frequency.setValueAtTime(from, audio.currentTime).exponentialRampToValueAtTime(to, audio.currentTime + length);
  sound(source, source, gain, 0.002, length);
}

// Noise in a band round a pitch in Hz, which is narrower for a greater `Q`.
function noise(frequency, Q, gain, length, attack = 0.002) {
  const source = new AudioBufferSourceNode(audio, { buffer: hiss, loop: true });
  sound(source, source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency, Q })), gain, attack, length);
}

const thud = (force) => (tone(130, 55, 0.4 * force, 0.14), noise(500, 0.8, 0.25 * force, 0.06));
const boot = (force) => (tone(190, 60, 0.6 * force, 0.16), noise(1400, 0.7, 0.35 * force, 0.05));
const glove = (force) => (tone(240, 110, 0.35 * force, 0.1), noise(2200, 0.6, 0.5 * force, 0.09));
const gasp = () => noise(420, 2.5, 0.5, 1.8, 0.25);

// For each kind of event. `force` is from 0 to 1.
const SOUNDS = {
  kick: boot,
  dribble: thud,
  header: thud,
  bounce: thud,
  wall: thud,
  touch: glove,
  punch: glove,
  catch: () => glove(0.7),
  net: (force) => noise(3800, 0.5, 0.25 * force, 0.45, 0.02),
  // A bar rings at these multiples of its lowest pitch.
  woodwork: (force) => ([1, 2.76, 5.4].forEach((mode) => tone(410 * mode, 405 * mode, (0.3 * force) / mode, 0.8)), gasp()),
  goal: () => (noise(750, 0.9, 0.55, 4.5, 0.35), noise(1700, 1.5, 0.25, 3.5, 0.5)),
  out: gasp,
};

function playSounds(events) {
  if (!audio || $("mute").ariaPressed === "true") return;
  for (const [kind, speed] of events) SOUNDS[kind]?.(clamp(speed / LOUDEST, 0.1, 1));
}

function listenForSound() {
  const wake = () => {
    if (!audio) {
      audio = new AudioContext();
      hiss = new AudioBuffer({ length: 2 * audio.sampleRate, sampleRate: audio.sampleRate });
      hiss.copyToChannel(hiss.getChannelData(0).map(() => 2 * Math.random() - 1), 0);
    }
    if ($("mute").ariaPressed !== "true") audio.resume();
  };
  for (const type of ["pointerup", "keyup"]) addEventListener(type, wake, { capture: true, signal: life.signal });
  life.signal.addEventListener("abort", () => audio?.close());
  $("mute").ariaPressed = localStorage.getItem(MUTED) === "true";
  $("mute").onclick = () => {
    const muted = $("mute").ariaPressed !== "true";
    $("mute").ariaPressed = muted;
    localStorage.setItem(MUTED, muted);
    audio?.[muted ? "suspend" : "resume"]();
  };
}
