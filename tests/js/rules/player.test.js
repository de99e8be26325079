// What only the JavaScript rules offer. tests/rules/test_twins.py covers the rest.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  isPlaying,
  lock,
  newPlayer,
  receive,
  swapHold,
} from "../../../blockfall/static/blockfall/js/rules/player.js";
import { fromRows } from "../../../blockfall/static/blockfall/js/rules/stack.js";

const IN_THE_WELL = { t: 50, piece: "I", pose: { x: 7, y: 16, r: 1 }, seen: 1, keys: 2 };
const BATCH = { n: 0, lines: 3, hole: 0, t: 10 };
const underAttack = () =>
  receive(
    { ...newPlayer("I"), stack: fromRows(["GGGGGGGGG.", ".SSSSSSSS.", "GGGGGGGGG."]) },
    BATCH,
  );

test("a lock tells what vanished, what was cancelled and what rose", () => {
  const { player, next, ...effects } = lock(underAttack(), ["T", "O"], IN_THE_WELL);
  assert.deepEqual(effects, {
    filled: fromRows([".........I", "GGGGGGGGGI", ".SSSSSSSSI", "GGGGGGGGGI"]),
    cleared: [17, 19],
    cancelled: 1,
    sent: 0,
    risen: [{ ...BATCH, lines: 2 }],
  });
  assert.deepEqual(
    player.stack,
    fromRows([".........I", ".SSSSSSSSI", ".GGGGGGGGG", ".GGGGGGGGG"]),
  );
  assert.deepEqual([player.piece, next], ["T", ["O"]]);
});

test("a step changes none of its arguments", () => {
  const [player, next] = [underAttack(), ["T", "O"]];
  lock(player, next, IN_THE_WELL);
  swapHold(player, next, 50);
  assert.deepEqual([player, next], [underAttack(), ["T", "O"]]);
});

test("a player who has run out of coming pieces waits and is not out", () => {
  const { player } = lock(underAttack(), [], IN_THE_WELL);
  assert.deepEqual([player.piece, isPlaying(player)], [null, true]);
});

test("a held piece comes out without using up a coming one", () => {
  const { player, next } = swapHold({ ...newPlayer("I"), hold: "Z" }, ["T"], 50);
  assert.deepEqual([player.piece, player.hold, next], ["Z", "I", ["T"]]);
});
