/**
 * What is down on one gamepad, as numbers that an action can be bound to:
 *
 *   0-95     buttons; a hat switch and the left stick count as the direction pad's 12-15
 *   96-111   buttons of a pad with no standard mapping, whose own number would mislead
 *   128-255  the two ends of each axis
 */

export const ODD_BUTTONS = 96;
export const AXES = 128;

const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];
/** Select and the direction pad. On an unknown pad these numbers may be any button. */
const STANDARD_ONLY = [8, UP, DOWN, LEFT, RIGHT];
/** The ends of the first two axes. The stick's up is apart, or it would drop by accident. */
const STICK = [LEFT, RIGHT, AXES + 2, DOWN];
/** A hat is one axis: from -1 to 1 it goes round the clock, and at rest it lies past 1. */
// biome-ignore format: one line a turn
const HAT = [[UP], [UP, RIGHT], [RIGHT], [DOWN, RIGHT], [DOWN], [DOWN, LEFT], [LEFT], [UP, LEFT]];
const HAT_AT_REST = 1.1;
const AXIS_ON = 0.6;
const AXIS_OFF = 0.4;
const CENTRE = 0.15;
/** An axis that stays at the centre this long is no pedal, but a stick that was found pushed. */
const CENTRED_MS = 500;

/** @param {Gamepad} pad */
export function isStandard(pad) {
  return pad.mapping !== "";
}

export class PadReader {
  /** @type {{rest: number, isHat: boolean, offCentreAt: number}[]} `rest` is -1, 0 or 1. */
  #axes;

  /**
   * @param {{axes: readonly number[]}} pad As it is first seen, which is taken to be at rest.
   * @param {number} t
   */
  constructor(pad, t) {
    this.#axes = pad.axes.slice(0, (256 - AXES) / 2).map((value) => ({
      rest: Math.abs(value) > AXIS_ON ? Math.sign(value) : 0,
      isHat: false,
      offCentreAt: t,
    }));
  }

  /**
   * @param {Gamepad} pad
   * @param {ReadonlySet<number>} before An axis that was pushed lets go later than it takes hold.
   * @param {number} t
   * @returns {Map<string, number[]>} By button, stick or direction pad: two make a diagonal.
   */
  read(pad, before, t) {
    /** @type {Map<string, number[]>} */
    const controls = new Map();
    /** @type {(control: string, ...inputs: number[]) => void} */
    const add = (control, ...inputs) => {
      controls.set(control, [...(controls.get(control) ?? []), ...inputs]);
    };
    for (const [n, { pressed }] of pad.buttons.entries()) {
      if (!pressed || n >= ODD_BUTTONS) continue;
      const isOdd = !isStandard(pad) && STANDARD_ONLY.includes(n);
      add(n >= UP && n <= RIGHT ? "cross" : `button ${n}`, isOdd ? ODD_BUTTONS + n : n);
    }
    this.#learn(pad, t);
    const hasStick = isStandard(pad) || this.#axes.slice(0, 2).every(({ rest }) => !rest);
    for (const [n, { rest, isHat }] of this.#axes.entries()) {
      const value = pad.axes[n];
      const end = 2 * n + Number(value > 0);
      const input = (hasStick && STICK[end]) || AXES + end;
      if (Math.abs(value) < 0.1) continue;
      if (isHat) add("hat", ...(HAT[Math.round(3.5 * value + 3.5)] ?? []));
      else if (Math.sign(value) === rest) continue;
      else if (Math.abs(value) > (before.has(input) ? AXIS_OFF : AXIS_ON)) {
        // Only the standard mapping says which axes are a pair.
        add(rest ? `pedal ${n}` : `stick ${isStandard(pad) && n >> 1}`, input);
      }
    }
    return controls;
  }

  /**
   * @param {Gamepad} pad
   * @param {number} t
   */
  #learn(pad, t) {
    for (const [n, axis] of this.#axes.entries()) {
      axis.isHat ||= pad.axes[n] > HAT_AT_REST;
      if (Math.abs(pad.axes[n]) > CENTRE) axis.offCentreAt = t;
      else if (isStandard(pad) || t - axis.offCentreAt >= CENTRED_MS) axis.rest = 0;
    }
  }
}
