/** Keeps the lobby's lists up to date. Its forms and notices are those of every page. */

import { line } from "../lobby/page-line.js";
import { part, setShown } from "../view/elements.js";

const ALONE_MS = 5000;

const root = part(document, "lobby");
let aloneTimer = 0;

/** The lists are the same for everyone; this makes them the member's own. */
function markSeeks() {
  const { offer, hidden } = line.state;
  for (const row of root.querySelectorAll("[data-seek]")) {
    const id = Number(row.getAttribute("data-seek"));
    row.toggleAttribute("hidden", hidden.includes(id));
    row.classList.toggle("own", id === offer?.id);
  }
}

/** @param {{part: string, html: string}} board Rendered and escaped by the server's templates. */
function showList({ part: name, html }) {
  const list = root.querySelector(`[data-list="${name}"]`);
  if (!list) return;
  const controls = () => [...list.querySelectorAll(/** @type {"a"} */ ("a, button"))];
  const focused = controls().find((control) => control === document.activeElement);
  list.innerHTML = html;
  if (focused)
    controls()
      .find((control) => control.isEqualNode(focused))
      ?.focus({ preventScroll: true });
  markSeeks();
}

/** @param {import("../lobby/line.js").State} state */
function showState({ match, offer }) {
  markSeeks();
  const isSeeking = offer?.kind === "seek" && offer.here;
  root.classList.toggle("engaged", match !== null);
  root.classList.toggle("seeking", isSeeking);
  if (isSeeking) {
    aloneTimer ||= setTimeout(() => setShown(part(root, "alone"), true), ALONE_MS);
  } else {
    clearTimeout(aloneTimer);
    aloneTimer = 0;
    setShown(part(root, "alone"), false);
  }
}

line.on("hello", () => line.watch());
line.on("board", showList);
line.on("state", showState);
line.on(
  "error",
  ({ code }) => code === "must_wait" && root.querySelector('[data-part="wait"]')?.remove(),
);
