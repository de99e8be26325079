/** Checks a record file that the visitor picks or drops, and plays it back. Nothing is uploaded. */

import { MAX_BYTES } from "../record/files.js";
import { MalformedError } from "../record/problems.js";
import { invalid, verifyFile } from "../record/verifying.js";
import { showReport } from "../replay/report.js";
import { Viewer } from "../replay/viewer.js";
import { part, setText } from "../view/elements.js";
import { storedSettings } from "./controls-store.js";

const picker = /** @type {HTMLInputElement} */ (part(document, "picker"));
const blank = /** @type {HTMLTemplateElement} */ (part(document, "blank-viewer"));
const replay = part(document, "replay");

/** @type {Viewer | null} */
let viewer = null;
/** @type {File | null} */
let latest = null;

/** @param {File} file */
async function check(file) {
  latest = file;
  const verdict = await file
    .slice(0, MAX_BYTES + 1)
    .arrayBuffer()
    .then(
      (content) => verifyFile(new Uint8Array(content)),
      () => invalid(new MalformedError("unreadable")),
    );
  if (file !== latest) return;
  setText(part(document, "file-name"), file.name);
  showReport(part(document, "report"), verdict);
  viewer?.close();
  replay.replaceChildren();
  if (verdict.valid && verdict.record.startedAt) {
    replay.append(document.importNode(blank.content, true));
    viewer = new Viewer(part(replay, "viewer"), verdict, storedSettings());
  }
}

picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  picker.value = ""; // So that the same file can be picked again once it is mended.
  if (file) check(file);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) check(file);
});
