import assert from "node:assert/strict";
import { test } from "node:test";
import { Pilot } from "../../../blockfall/static/blockfall/js/game/pilot.js";
import { completeSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { fromTetrio, TETRIO_RANGES } from "../../../blockfall/static/blockfall/js/input/tetrio.js";
import { EMPTY_STACK, fromRows } from "../../../blockfall/static/blockfall/js/rules/stack.js";

const DEFAULT = { arr: 2, das: 10, dcd: 0, sdf: 6 };

/** Presses "ms+action ms-action" on a T, and gives its pose at each of the times that follow. */
function poses(handling, keys, times, { appearsAt = 0, ...appearance } = {}) {
  const first = { stack: EMPTY_STACK, piece: "T", rowMs: 700, ...appearance };
  const pilot = new Pilot(fromTetrio({ ...DEFAULT, ...handling }), {
    locked: ({ t }) => pilot.spawn(first, t),
  });
  pilot.spawn(first, appearsAt);
  for (const [, t, how, action] of keys.matchAll(/([\d.]+)([+-])(\w+)/g)) {
    pilot[how === "+" ? "press" : "release"](action, Number(t));
  }
  return times.map((t) => pilot.advance(t) ?? pilot.falling.pose);
}

const columns = (...given) => poses(...given).map(({ x }) => x);

test("numbers are read as its files and its screen write them", () => {
  const handling = { arr: "0", das: " 5,5F", dcd: "3", sdf: "41", cancel: true, may20g: false };
  assert.deepEqual(fromTetrio(handling), {
    arr: 0,
    das: 92,
    repeatPause: 50,
    softDrop: 0,
    dasCancel: true,
    softDropFirst: false,
    likeTetrio: true,
  });
  const factors = ["∞", "6X", 40].map((sdf) => fromTetrio({ arr: 1, das: 9, sdf }).softDrop);
  assert.deepEqual(factors, [0, 6, 40]);
});

test("what is no such number is refused by name", () => {
  for (const field of Object.keys(DEFAULT)) {
    for (const value of [null, "", "fast", -1, 133, true, {}, Number.NaN]) {
      assert.throws(() => fromTetrio({ ...DEFAULT, [field]: value }), { field });
    }
  }
});

test("both ends of every range can be stored", () => {
  for (const end of [0, 1]) {
    const ends = Object.entries(TETRIO_RANGES).map(([field, range]) => [field, range[end]]);
    const handling = fromTetrio(Object.fromEntries(ends));
    const stored = completeSettings(handling);
    assert.deepEqual({ ...stored, ...handling }, stored);
  }
});

test("repeats fall on exact tenths of a frame", () => {
  assert.deepEqual(
    columns({ das: 1, arr: 0.1 }, "0+right", [16.6, 16.7, 19.9, 20.1]),
    [4, 5, 6, 7],
  );
});

test("soft drop is 3 rows a second times SDF, or SDF times a faster gravity", () => {
  const rows = (rowMs) => poses({}, "0+softDrop", [120], { rowMs })[0].y;
  assert.deepEqual([rows(700), rows(70)], [3, 11]);
});

test("DCD holds back only a piece that was held against something, for just that long", () => {
  assert.deepEqual(columns({ dcd: 5 }, "0+right 160+clockwise", [167]), [5]);
  assert.deepEqual(columns({ dcd: 0.5 }, "0+left 405+hardDrop", [413, 414]), [3, 2]);
});

test("a direction's charge stands still under the other, or is cancelled", () => {
  const keys = "0+left 100+right 200-right";
  assert.deepEqual(columns({}, keys, [266, 267]), [3, 2]);
  assert.deepEqual(columns({ cancel: true }, keys, [366, 367]), [3, 2]);
  assert.deepEqual(columns({ cancel: true }, "0+left 50+right 150-left", [316, 317]), [3, 4]);
});

test("an instant soft drop falls into a gap that an instant repeat would cross", () => {
  const stack = fromRows(["GGGG...GGG", "GGGG...GGG"]);
  const start = { stack, pose: { x: 0, y: 0, r: 0 } };
  const keys = "0+softDrop 0+right";
  assert.deepEqual(columns({ arr: 0, sdf: 41 }, keys, [200], start), [4]);
  assert.deepEqual(columns({ arr: 0, sdf: 41, may20g: false }, keys, [200], start), [7]);
});

test("a turn or a move that is held as the piece appears acts on it, but a drop does not", () => {
  const keys = "250+left 250+clockwise 260+hardDrop 270+halfTurn 280-halfTurn";
  assert.deepEqual(poses({}, keys, [300], { appearsAt: 300 }), [{ x: 2, y: 0, r: 1 }]);
});
