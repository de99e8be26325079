/** The server does not know the reader's time zone, so it writes its own, and this replaces it. */

import { localTime } from "../view/local-time.js";

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = localTime(time.getAttribute("datetime") ?? "");
}
