/** The phrases of a game's Ready and end cards: blockfall/phrases/phrases.html. */

import { saveSettings } from "../controls/store.js";
import { part, setShown, setText } from "../view/elements.js";

/** @typedef {{match: number, moment: string, phrase: string}} Said */

/**
 * @param {HTMLFormElement} form
 * @param {{mutePhrases: boolean}} settings
 * @returns {(said: Said) => void} Shows what the opponent says.
 */
export function offerPhrases(form, settings) {
  const { match, name, says = "", failed = "" } = form.dataset;
  const [line, mute] = [part(form, "heard"), part(form, "mute-phrases")];
  const buttons = [...form.querySelectorAll("button")].filter(({ value }) => value);
  let { heard } = form.dataset;

  function show() {
    const phrase = buttons.find(({ value }) => value === heard)?.textContent;
    const text = says
      .replace("{phrase}", phrase ?? "")
      .replace("{name}", () => `\u2068${name}\u2069`);
    setText(line, phrase && !settings.mutePhrases ? text : "");
    setShown(mute, Boolean(phrase) || settings.mutePhrases);
    setText(mute, mute.dataset[settings.mutePhrases ? "unmute" : "mute"] ?? "");
  }

  /** @param {HTMLButtonElement} button */
  async function send(button) {
    const body = new FormData(form);
    body.set("phrase", button.value);
    button.setAttribute("aria-pressed", "true");
    const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
    if (response?.status === 204) return show();
    button.setAttribute("aria-pressed", "false");
    setText(line, (await response?.json().catch(() => null))?.error ?? failed);
  }

  for (const button of buttons) button.addEventListener("click", () => send(button));
  mute.addEventListener("click", () => {
    settings.mutePhrases = !settings.mutePhrases;
    show();
    saveSettings({ mutePhrases: settings.mutePhrases });
  });
  addEventListener("blockfall:controls", show);
  show();
  return (said) => {
    if (String(said.match) !== match || form.dataset.part !== `phrases-${said.moment}`) return;
    heard = said.phrase;
    show();
  };
}
