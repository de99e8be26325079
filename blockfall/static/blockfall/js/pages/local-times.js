import { showLocalTimes } from "../view/local-time.js";

showLocalTimes(document);
