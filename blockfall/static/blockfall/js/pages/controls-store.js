/** Loads and saves a player's controls, given blockfall/controls/stored.html. */

import { keepInBrowser, loadSettings } from "../input/settings.js";

/** @typedef {import("../input/settings.js").Settings} Settings */

/** Saves go out one after the other, so that the last one made is the one that stays. */
let latestSave = Promise.resolve(true);

export function storedSettings() {
  return loadSettings(
    JSON.parse(document.getElementById("account-controls")?.textContent ?? "null"),
  );
}

/**
 * To a member's account, or else to this browser.
 * @param {Partial<Settings>} changes
 * @returns {Promise<boolean>} Whether they were kept.
 */
export async function saveSettings(changes) {
  const { url, token = "" } = document.getElementById("controls-account")?.dataset ?? {};
  if (!url) return keepInBrowser({ ...loadSettings(), ...changes });
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify(changes),
    keepalive: true,
  };
  latestSave = latestSave
    .then(() => fetch(url, request))
    .then(
      ({ ok }) => ok,
      () => false,
    );
  return latestSave;
}

/**
 * @param {HTMLElement} button That of blockfall/game/mute.html.
 * @param {{muted: boolean}} settings
 */
export function offerMute(button, settings) {
  button.ariaPressed = String(settings.muted);
  button.addEventListener("click", () => {
    settings.muted = !settings.muted;
    button.ariaPressed = String(settings.muted);
    saveSettings({ muted: settings.muted });
  });
}
