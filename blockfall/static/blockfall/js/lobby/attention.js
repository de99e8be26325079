/** Whether the member is in front of this page: it is shown, and they acted in the last minute. */

import { recall, remember } from "../input/settings.js";

const IDLE_MS = 60_000;
const STORAGE_KEY = "blockfall.acted-at";
// A gamepad sends no events, so a game that reads one sends the last of these.
const ACTS = ["keydown", "pointerdown", "click", "wheel", "blockfall:acted"];

/** @returns {() => boolean} */
export function watchAttention() {
  // The wall clock, since `performance.now` may stand still while the device sleeps.
  let actedAt = Number(recall(STORAGE_KEY));
  /** @param {Event} event */
  const note = (event) => {
    // Whatever lies on a keyboard makes repeats.
    if (!(event instanceof KeyboardEvent && event.repeat)) actedAt = Date.now();
  };
  for (const type of ACTS) addEventListener(type, note, { capture: true, passive: true });
  const isRecent = () => Math.abs(Date.now() - actedAt) < IDLE_MS;
  addEventListener("pagehide", () => isRecent() && remember(STORAGE_KEY, actedAt));
  return () => !document.hidden && isRecent();
}
