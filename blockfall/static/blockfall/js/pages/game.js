/** The live game: joins the socket, the inputs and the screen to one `Duel`. */

import { connectDevices } from "../input/devices.js";
import { watchGamepads } from "../input/gamepad.js";
import { showKeys } from "../input/labels.js";
import { socketAt } from "../net/link.js";
import { part } from "../view/elements.js";
import { keepAwake } from "../view/wake-lock.js";
import { offerMute, storedSettings } from "./controls-store.js";
import { Connection } from "./game-link.js";
import { Screen } from "./game-screen.js";

/** A hidden tab gets no frames, but its piece must fall all the same. */
const HIDDEN_TICK_MS = 250;
const GAMEPAD_READY_BUTTONS = [0, 9];

const root = part(document, "duel");
const settings = storedSettings();
const connection = new Connection(socketAt(root.dataset.socket ?? ""), settings, {
  tell: (news) => screen.tell(duel, news, performance.now()),
  ended: finish,
});
const { duel, link } = connection;
const screen = new Screen(root, settings);
const hiddenTicks = setInterval(() => document.hidden && step(performance.now()), HIDDEN_TICK_MS);
let framesUntil = Infinity;

/** @param {number} t */
function step(t) {
  duel.advance(t);
  screen.draw(connection, t);
  keepAwake("duel", link.status !== "closed");
}

/** @param {number} t */
function frame(t) {
  if (t < framesUntil) requestAnimationFrame(frame);
  step(t);
}

function finish() {
  clearInterval(hiddenTicks);
  root.querySelector("dialog")?.close();
  framesUntil = performance.now() + 1000; // Until the last shard has fallen.
  step(performance.now());
  document.dispatchEvent(new CustomEvent("blockfall:ended", { detail: duel.match?.end }));
}

function takeSeat() {
  const dialog = /** @type {HTMLDialogElement} */ (part(root, "resign-dialog"));
  const readyButton = part(root, "ready");
  const isLive = () => Boolean(duel.seat) && duel.match?.starts_at !== null;
  const isActive = () => isLive() && !dialog.open;
  connectDevices({ settings, sink: duel, isActive, pad: part(root, "pad") });
  showKeys(root, settings);
  readyButton.addEventListener("click", () => {
    if (readyButton.ariaDisabled) return;
    readyButton.ariaDisabled = "true";
    duel.request("ready");
  });
  watchGamepads((button, isDown, t) => {
    if (isDown) screen.sound.wake();
    const asksReady = isDown && GAMEPAD_READY_BUTTONS.includes(button);
    if (asksReady && duel.phase(t) === "ready") readyButton.click();
  });
  part(root, "resign").addEventListener("click", () => dialog.showModal());
  part(root, "confirm-resign").addEventListener("click", () => duel.request("resign"));
  part(root, "take-back").addEventListener("click", () => link.connect());
  window.addEventListener("pagehide", () => duel.seat?.tellPose(performance.now()));
}

link.connect();
if (root.matches(".seated")) takeSeat();
offerMute(part(root, "mute"), settings);
requestAnimationFrame(frame);
