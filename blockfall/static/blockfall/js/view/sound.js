/** Every sound is a few synthesised notes, so there is nothing to download. */

/**
 * A note: wave, first and last pitch in Hz, start and length in ms, loudness.
 * @typedef {[OscillatorType, number, number, number, number, number]} Note
 */

/** @type {(wave: OscillatorType, step: number, length: number, ...pitches: number[]) => Note[]} */
const run = (wave, step, length, ...pitches) =>
  pitches.map((pitch, i) => [wave, pitch, pitch, i * step, length, 0.4]);

/** @type {Record<string, Note[] | undefined>} */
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
  go: [["sine", 880, 880, 0, 320, 0.5]],
  win: run("triangle", 110, 380, 523, 659, 784, 1047),
  draw: run("triangle", 160, 320, 440, 440),
  lose: run("triangle", 150, 380, 392, 330, 262, 196),
};

/** A repeat that slides across the stack in no time is one sound, not nine at once. */
const LEAST_GAP_S = 0.025;

export class Sound {
  /** @type {AudioContext | null} */
  #audio = null;
  /** @type {Map<string, number>} */
  #playedAt = new Map();
  #options;

  /** @param {{volume: number, muted: boolean}} options Volume is 0-100. May change in place. */
  constructor(options) {
    this.#options = options;
    // Browsers allow sound only once the player has done something.
    for (const type of ["keydown", "pointerup"]) {
      window.addEventListener(type, () => this.#wake(), true);
    }
  }

  /** @param {string} name Names without a sound are silent. */
  play(name) {
    const audio = this.#audio;
    const { volume, muted } = this.#options;
    if (muted || !volume || audio?.state !== "running") return;
    if (audio.currentTime - (this.#playedAt.get(name) ?? -1) < LEAST_GAP_S) return;
    this.#playedAt.set(name, audio.currentTime);
    for (const [type, from, to, startMs, lengthMs, loudness] of SOUNDS[name] ?? []) {
      const start = audio.currentTime + startMs / 1000;
      const end = start + lengthMs / 1000;
      const wave = new OscillatorNode(audio, { type, frequency: from });
      const level = new GainNode(audio, { gain: 0 });
      wave.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
      level.gain
        .setValueAtTime(0, start)
        .linearRampToValueAtTime(0.6 * loudness * (volume / 100) ** 2, start + 0.003)
        .exponentialRampToValueAtTime(0.0001, end + 0.04);
      wave.connect(level).connect(audio.destination);
      wave.start(start);
      wave.stop(end + 0.04);
    }
  }

  /** @param {{cleared: readonly number[], risen?: readonly unknown[], hardRows?: number}} lock */
  playLock({ cleared, risen, hardRows }) {
    this.play(hardRows ? "drop" : "lock");
    if (cleared.length) this.play(`clear${cleared.length}`);
    if (risen?.length) this.play("rise");
  }

  #wake() {
    if (!window.AudioContext) return;
    this.#audio ??= new AudioContext();
    if (this.#audio.state !== "running") this.#audio.resume();
  }
}
