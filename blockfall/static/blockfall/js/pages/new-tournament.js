/** The start is typed in the organiser's own time zone, which only the browser knows. */

import { part, setText } from "../view/elements.js";

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (document.getElementsByName(name)[0]);

if (field("time_zone")) {
  field("time_zone").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  setText(part(document, "time-zone"), field("time_zone").value);
  // Whichever of the two was filled in last is the one that counts.
  for (const [one, other] of [
    ["starts_in", "starts_at"],
    ["starts_at", "starts_in"],
  ]) {
    field(one).addEventListener("input", () => {
      field(other).value = "";
    });
  }
}
