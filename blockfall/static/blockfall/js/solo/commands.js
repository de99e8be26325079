/** Pause and restart, added to a player's controls without taking a key from any move. */

import { actionOf } from "../input/settings.js";

/** @typedef {import("../input/settings.js").Settings} Settings */

export const START = 9;
export const SELECT = 8;

/**
 * @param {Settings} settings
 * @returns {Pick<Settings, "keys" | "buttons">}
 */
export function withCommands({ keys, buttons }) {
  const restart = free(keys, ["KeyR", "Backspace", "Delete", "Home"]).slice(0, 1);
  return {
    keys: { ...keys, pause: free(keys, ["KeyP", "Escape"]), restart },
    buttons: { ...buttons, pause: free(buttons, [START]), restart: free(buttons, [SELECT]) },
  };
}

/**
 * @template T
 * @param {Record<string, T[]>} bindings
 * @param {T[]} inputs
 */
export function free(bindings, inputs) {
  return inputs.filter((input) => !actionOf(bindings, input));
}
