import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import { toHex } from "../../../blockfall/static/blockfall/js/rules/seed.js";
import { hmacSha256, sha256 } from "../../../blockfall/static/blockfall/js/rules/sha256.js";

const bytes = (length) => Uint8Array.from({ length }, (_, i) => i * 151 + length);

test("SHA-256 agrees with Node's at every length across three blocks", () => {
  for (let length = 0; length <= 200; length++) {
    const message = bytes(length);
    assert.equal(toHex(sha256(message)), createHash("sha256").update(message).digest("hex"));
  }
});

test("HMAC agrees with Node's for keys shorter and longer than a block", () => {
  for (const length of [0, 1, 32, 63, 64, 65, 131]) {
    const [key, message] = [bytes(length), bytes(length + 9)];
    const expected = createHmac("sha256", key).update(message).digest("hex");
    assert.equal(toHex(hmacSha256(key, message)), expected);
  }
});
