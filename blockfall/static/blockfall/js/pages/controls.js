/** The settings page. Each change applies to the practice stack at once, and is saved. */

import { defaultSettings, RANGES } from "../input/settings.js";
import { part, readWords, setText } from "../view/elements.js";
import { Sound } from "../view/sound.js";
import { Bindings } from "./controls-bindings.js";
import { startPractice } from "./controls-practice.js";
import { saveSettings, storedSettings } from "./controls-store.js";

/** @typedef {import("../input/settings.js").NumberSetting} NumberSetting */

const SAVED_SHOWN_MS = 1500;

const root = part(document, "controls");
const words = readWords(root);
const settings = storedSettings();
const sound = new Sound(settings);
const inputs = [...part(root, "settings").querySelectorAll("input")];
const bindings = new Bindings(part(root, "bindings"), settings, words, { say, changed: save });
let statusTimer = 0;

/**
 * @param {string} text
 * @param {number} [forMs]
 */
function say(text, forMs) {
  clearTimeout(statusTimer);
  setText(part(root, "status"), text);
  if (forMs) statusTimer = setTimeout(() => say(""), forMs);
}

async function save() {
  say("");
  const isSaved = await saveSettings(settings);
  if (!isSaved) say(words("not_saved"));
  else if (!part(root, "status").textContent) say(words("saved"), SAVED_SHOWN_MS);
}

/**
 * The fastest soft drop is stored as 0, but belongs one step past the fast end of its slider.
 * @param {HTMLInputElement} input
 */
function isSpeedSlider({ name, type }) {
  return name === "softDrop" && type === "range";
}

/** @param {HTMLInputElement} [typedIn] Left as it is, so that the caret stays. */
function showValues(typedIn) {
  for (const input of inputs) {
    if (input === typedIn) continue;
    const value = settings[/** @type {NumberSetting} */ (input.name)];
    if (input.type === "checkbox") input.checked = Boolean(value);
    else input.value = isSpeedSlider(input) && !value ? input.max : String(value);
    input.ariaInvalid = null;
  }
}

for (const input of inputs) {
  const [least, most] = RANGES[/** @type {NumberSetting} */ (input.name)] ?? [];
  const shift = Number(isSpeedSlider(input));
  if (input.type !== "checkbox") Object.assign(input, { min: least + shift, max: most + shift });
  input.addEventListener("input", () => {
    input.ariaInvalid = String(!input.validity.valid);
    if (!input.validity.valid) return;
    const value = input.type === "checkbox" ? input.checked : input.valueAsNumber % (most + 1);
    Object.assign(settings, { [input.name]: value });
    showValues(input);
  });
  input.addEventListener("change", () => {
    if (!input.validity.valid) return say(words("out_of_range", { least, most }));
    if (input.name === "volume" || input.name === "muted") sound.play("clear2");
    save();
  });
}

part(root, "reset").addEventListener("click", () => {
  Object.assign(settings, defaultSettings());
  showValues();
  bindings.show();
  save();
});

showValues();
bindings.show();
startPractice(root, settings, sound);
