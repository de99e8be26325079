/** Undo, hint and restart, added to a player's controls without taking a key from any move. */

import { free, SELECT, START } from "../solo/commands.js";

const LEFT_STICK = 10;

/**
 * @param {import("../input/settings.js").Settings} settings
 * @returns {Pick<import("../input/settings.js").Settings, "keys" | "buttons">}
 */
export function withPracticeCommands({ keys, buttons }) {
  return {
    keys: {
      ...keys,
      undo: free(keys, ["KeyU", "Backspace"]),
      hint: free(keys, ["KeyH", "Slash"]).slice(0, 1),
      restart: free(keys, ["KeyR", "Delete", "Home"]).slice(0, 1),
      next: free(keys, ["KeyN", "End"]).slice(0, 1),
    },
    buttons: {
      ...buttons,
      undo: free(buttons, [SELECT]),
      hint: free(buttons, [START]),
      restart: free(buttons, [LEFT_STICK]),
    },
  };
}
