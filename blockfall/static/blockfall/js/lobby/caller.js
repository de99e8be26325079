/** Calls a member back to a hidden tab, by its title, a sound and a notification. */

import { closeAlert, showAlert } from "./alerts.js";

const BLINK_MS = 1000;
const BLINKS_A_SOUND = 8;

export class Caller {
  #title = "";
  #timer = 0;
  #ring;

  /** @param {() => void} ring */
  constructor(ring) {
    this.#ring = ring;
    document.addEventListener("visibilitychange", () => document.hidden || this.stop());
  }

  /**
   * @param {string} text
   * @param {boolean} insists Whether the sound repeats.
   * @param {boolean} [isAway] Whether the member may be elsewhere although the page is shown.
   */
  call(text, insists, isAway = false) {
    this.stop();
    this.#ring();
    if (!document.hidden && !isAway) return;
    showAlert(text);
    this.#title = document.title;
    let blinks = 0;
    const blink = () => {
      document.title = `${blinks % 2 ? "□" : "■"} ${text}`;
      if (++blinks % BLINKS_A_SOUND === 0 && insists) this.#ring();
    };
    this.#timer = setInterval(blink, BLINK_MS);
    blink();
  }

  stop() {
    if (!this.#timer) return;
    closeAlert();
    clearInterval(this.#timer);
    this.#timer = 0;
    document.title = this.#title;
  }
}
