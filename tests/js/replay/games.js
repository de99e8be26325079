import { readFileSync } from "node:fs";
import { verifyFile } from "../../../blockfall/static/blockfall/js/record/verifying.js";
import { Timeline } from "../../../blockfall/static/blockfall/js/replay/timeline.js";

export function timelineOf(name) {
  const path = new URL(`../../conformance/valid-${name}.json`, import.meta.url);
  return new Timeline(verifyFile(readFileSync(path)));
}
