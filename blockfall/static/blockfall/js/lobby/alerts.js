/** Browser notifications, for a member who has allowed them. Plain HTTP has none. */

/** @type {Notification | null} */
let shown = null;

export function mayAskForAlerts() {
  return isSecureContext && globalThis.Notification?.permission === "default";
}

/** @param {string} text */
export function showAlert(text) {
  if (globalThis.Notification?.permission !== "granted") return;
  try {
    // With one tag, several tabs show one notification.
    shown = new Notification(text, { tag: "blockfall-call", body: location.host });
    shown.onclick = () => window.focus();
  } catch {
    // Phones allow them only from a service worker.
  }
}

export function closeAlert() {
  shown?.close();
  shown = null;
}
