/** Every sound is a few synthesised notes, so there is nothing to download. */

/**
 * A note: wave, first and last pitch in Hz, start and length in ms, loudness.
 * @typedef {[OscillatorType, number, number, number, number, number]} Note
 */

/** @type {(wave: OscillatorType, step: number, length: number, ...pitches: number[]) => Note[]} */
const run = (wave, step, length, ...pitches) =>
  pitches.map((pitch, i) => [wave, pitch, pitch, i * step, length, 0.4]);

/** @type {Record<string, Note[]>} */
// biome-ignore format: one sound a line
const SOUNDS = {
  shift: [["triangle", 420, 380, 0, 25, 0.2]],
  turn: [["triangle", 560, 760, 0, 45, 0.25]],
  hold: [["sine", 330, 520, 0, 90, 0.4]],
  lock: [["triangle", 190, 120, 0, 60, 0.45]],
  drop: [["sine", 170, 48, 0, 130, 1], ["square", 240, 70, 0, 35, 0.12]],
  clear1: run("triangle", 45, 140, 523, 659),
  clear2: run("triangle", 45, 150, 523, 659, 784),
  clear3: run("triangle", 45, 170, 523, 659, 784, 988),
  clear4: [...run("triangle", 45, 260, 523, 659, 784, 1047, 1319), ["sine", 131, 65, 0, 350, 0.8]],
  incoming: [["square", 311, 294, 0, 70, 0.14], ["square", 233, 220, 90, 110, 0.14]],
  rise: [["sawtooth", 60, 110, 0, 170, 0.35]],
  warning: [["square", 880, 880, 0, 45, 0.1]],
  count: [["sine", 440, 440, 0, 140, 0.5]],
  call: run("triangle", 130, 300, 784, 1047, 784, 1047),
  go: [["sine", 880, 880, 0, 320, 0.5]],
  win: run("triangle", 110, 380, 523, 659, 784, 1047),
  draw: run("triangle", 160, 320, 440, 440),
  lose: run("triangle", 150, 380, 392, 330, 262, 196),
};

/** A repeat that slides across the stack in no time is one sound, not nine at once. */
const LEAST_GAP_MS = 25;
const SAMPLE_RATE = 44_100;
const FADE_S = 0.04;

/**
 * Synthesise a sound once, off the main thread, so that playing it costs a frame next to nothing.
 * @param {Note[]} notes
 */
function render(notes) {
  const seconds = Math.max(...notes.map((note) => note[3] + note[4])) / 1000 + FADE_S;
  const studio = new OfflineAudioContext(1, Math.ceil(seconds * SAMPLE_RATE), SAMPLE_RATE);
  for (const [type, from, to, startMs, lengthMs, loudness] of notes) {
    const start = startMs / 1000;
    const end = start + lengthMs / 1000;
    const wave = new OscillatorNode(studio, { type, frequency: from });
    const level = new GainNode(studio, { gain: 0 });
    wave.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    level.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(0.6 * loudness, start + 0.003)
      .exponentialRampToValueAtTime(0.001, end + FADE_S);
    wave.connect(level).connect(studio.destination);
    wave.start(start);
    wave.stop(end + FADE_S);
  }
  return studio.startRendering();
}

export class Sound {
  /** @type {{audio: AudioContext, output: GainNode} | null} */
  #speaker = null;
  /** @type {Map<string, {buffer: AudioBuffer, playedAt: number}>} */
  #rendered = new Map();
  #volume = -1;
  #options;

  /** @param {{volume: number, muted: boolean}} options Volume is 0-100. May change in place. */
  constructor(options) {
    this.#options = options;
    // Browsers allow sound only once the player has done something.
    for (const type of ["keydown", "pointerup"]) {
      window.addEventListener(type, () => this.wake(), true);
    }
  }

  /** @param {string} name Names without a sound are silent. */
  play(name) {
    const sound = this.#rendered.get(name);
    const { volume, muted } = this.#options;
    if (!sound || !this.#speaker || muted || !volume) return;
    const { audio, output } = this.#speaker;
    const now = performance.now();
    if (audio.state !== "running" || now - sound.playedAt < LEAST_GAP_MS) return;
    sound.playedAt = now;
    if (volume !== this.#volume) output.gain.value = (volume / 100) ** 2;
    this.#volume = volume;
    const source = audio.createBufferSource();
    source.buffer = sound.buffer;
    source.connect(output);
    source.start();
  }

  /** @param {{cleared: readonly number[], risen?: readonly unknown[], hardRows?: number}} lock */
  playLock({ cleared, risen, hardRows }) {
    this.play(hardRows ? "drop" : "lock");
    if (cleared.length) this.play(`clear${cleared.length}`);
    if (risen?.length) this.play("rise");
  }

  /** Keys and touches do this by themselves; a gamepad has no event to listen to. */
  wake() {
    this.#start().catch(() => {}); // Where audio is missing or refused, the game is silent.
  }

  async #start() {
    if (!this.#speaker) {
      const audio = new AudioContext();
      this.#speaker = { audio, output: new GainNode(audio) };
      this.#speaker.output.connect(audio.destination);
      for (const [name, notes] of Object.entries(SOUNDS)) {
        render(notes).then(
          (buffer) => this.#rendered.set(name, { buffer, playedAt: 0 }),
          () => {},
        );
      }
    }
    if (this.#speaker.audio.state !== "running") await this.#speaker.audio.resume();
  }
}
