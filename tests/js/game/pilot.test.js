import assert from "node:assert/strict";
import { test } from "node:test";
import { Pilot } from "../../../blockfall/static/blockfall/js/game/pilot.js";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { PIECES } from "../../../blockfall/static/blockfall/js/rules/pieces.js";
import {
  clear,
  EMPTY_STACK,
  fill,
  fromRows,
  height,
} from "../../../blockfall/static/blockfall/js/rules/stack.js";
import { seededRandom } from "../support/random.js";

/** A pilot that gets a T on the same stack after every lock. */
function flight(handling = {}, appearance = {}) {
  const locks = [];
  const first = { stack: EMPTY_STACK, piece: "T", rowMs: 700, ...appearance };
  const pilot = new Pilot(
    { ...defaultSettings(), ...handling },
    {
      locked(lock) {
        locks.push(lock);
        pilot.spawn({ ...first, pose: undefined, dropAt: undefined }, lock.t);
      },
      hold() {},
    },
  );
  pilot.spawn(first, 0);
  const at = (t) => {
    pilot.advance(t);
    return pilot.falling.pose;
  };
  const tap = (action, t) => {
    pilot.press(action, t);
    pilot.release(action, t);
  };
  return { pilot, locks, at, tap };
}

const ON_THE_FLOOR = { pose: { x: 3, y: 18, r: 0 } };

test("a held direction moves at once, again after 167 ms, then every 33 ms", () => {
  const { pilot, at } = flight();
  pilot.press("right", 10);
  const columns = [10, 176, 177, 209, 210, 243, 600].map((t) => at(t).x);
  assert.deepEqual(columns, [4, 4, 5, 5, 6, 7, 7]);
});

test("a repeat rate of 0 goes to the wall, and takes the next piece there too", () => {
  const { pilot, at, tap } = flight({ arr: 0 });
  pilot.press("left", 0);
  assert.deepEqual([at(166).x, at(167).x], [2, 0]);
  tap("hardDrop", 200);
  assert.equal(pilot.falling.pose.x, 0);
});

test("an instant repeat slides into a gap as the piece falls past it", () => {
  const stack = fromRows(["GGG.......", "GGG.......", "..........", "..........", "GGG......."]);
  const { pilot, at } = flight(
    { arr: 0, das: 0 },
    { stack, piece: "O", pose: { x: 4, y: 15, r: 0 } },
  );
  pilot.press("left", 0);
  assert.deepEqual([at(0).x, at(1400).x], [3, 0]);
});

test("the repeat pauses after a lock and after a turn, when asked to", () => {
  for (const arr of [0, 33]) {
    const { pilot, at, tap } = flight({ arr, repeatPause: 100 });
    pilot.press("left", 0);
    tap("hardDrop", 400);
    assert.equal(at(499).x, 3);
    tap("clockwise", 499);
    assert.equal(at(598).x, 3);
    assert.ok(at(599).x < 3);
  }
});

test("a direction held before the piece appears is charged when it does", () => {
  const { pilot, at } = flight({ arr: 0 });
  pilot.spawn({ stack: EMPTY_STACK, piece: "T", rowMs: 700 }, 300);
  pilot.press("right", 0);
  assert.equal(pilot.falling, null);
  assert.equal(at(300).x, 7);
});

test("tapping one direction leaves the other, still held, repeating", () => {
  const { pilot, at } = flight();
  pilot.press("left", 0);
  pilot.press("right", 180);
  assert.equal(at(250).x, 2);
  pilot.release("right", 250);
  assert.deepEqual([at(282).x, at(283).x, at(316).x], [2, 1, 0]);
});

test("letting go of the older direction does not disturb the newer", () => {
  const { pilot, at } = flight();
  pilot.press("left", 0);
  pilot.press("right", 20);
  pilot.release("left", 100);
  assert.deepEqual([at(186).x, at(187).x], [3, 4]);
});

test("soft drop is 20 times gravity, no slower than 45 ms a row, or instant", () => {
  const rowsAfter = (ms, handling, rowMs) => {
    const { pilot, at } = flight(handling, { rowMs });
    pilot.press("softDrop", 0);
    return at(ms).y;
  };
  assert.equal(rowsAfter(350, {}, 700), 11);
  assert.equal(rowsAfter(35, {}, 70), 11);
  assert.equal(rowsAfter(450, { softDrop: 2 }, 700), 11);
  assert.equal(rowsAfter(0, { softDrop: 0 }, 700), 18);
});

test("a lock counts its keys and its soft and hard rows", () => {
  const { locks, tap } = flight();
  tap("softDrop", 0);
  tap("halfTurn", 10);
  tap("hardDrop", 800);
  const { pose, keys, softRows, hardRows, untouched } = locks[0];
  assert.deepEqual(pose, { x: 3, y: 17, r: 2 });
  assert.deepEqual([keys, softRows, hardRows, untouched], [3, 1, 15, false]);
});

test("a piece that has landed locks after 500 ms", () => {
  const { locks, at } = flight();
  at(18 * 700 + 499);
  assert.equal(locks.length, 0);
  at(18 * 700 + 500);
  assert.equal(locks[0].untouched, true);
});

test("moves restart the settling 15 times and no more", () => {
  const { locks, at, tap } = flight({}, ON_THE_FLOOR);
  for (let n = 1; n <= 16; n++) tap(n % 2 ? "left" : "right", n * 400);
  at(10_000);
  assert.equal(locks[0].t, 15 * 400 + 500);
});

test("a move that is blocked restarts nothing", () => {
  const { locks, at, tap } = flight({}, { pose: { x: 0, y: 18, r: 0 } });
  tap("left", 400);
  at(1000);
  assert.equal(locks[0].t, 500);
});

test("a new lowest row gives 15 new restarts", () => {
  const ledge = { stack: fromRows(["GGGG......"]), pose: { x: 3, y: 17, r: 0 }, rowMs: 100 };
  const { locks, at, tap } = flight({}, ledge);
  for (let n = 1; n <= 16; n++) tap(n % 2 ? "left" : "right", n * 10);
  tap("right", 200);
  for (let n = 1; n <= 15; n++) tap(n % 2 ? "right" : "left", 300 + n * 400);
  at(10_000);
  assert.deepEqual([locks[0].pose.y, locks[0].t], [18, 300 + 15 * 400 + 500]);
});

test("stepping off a ledge and back does not put the lock off for ever", () => {
  const { locks, tap } = flight(
    {},
    { stack: fromRows(["GGGG......"]), pose: { x: 3, y: 17, r: 0 } },
  );
  for (let n = 1; n <= 24; n++) tap(n % 2 ? "right" : "left", n * 100);
  assert.equal(locks[0].t, 2000);
});

test("when its budget runs out the piece is dropped from where it is", () => {
  const { locks, at, tap } = flight({}, { dropAt: 4000 });
  tap("left", 100);
  at(4000);
  assert.deepEqual([locks[0].pose, locks[0].t], [{ x: 2, y: 18, r: 0 }, 4000]);
});

test("a move pressed in the same instant after a hard drop goes to the next piece", () => {
  const { pilot, locks } = flight();
  pilot.press("hardDrop", 100);
  pilot.press("left", 100);
  assert.deepEqual([locks[0].pose.x, pilot.falling.pose.x], [3, 2]);
});

test("a hard drop just after a piece locked by itself is ignored for 120 ms", () => {
  const { locks, tap } = flight({}, ON_THE_FLOOR);
  tap("hardDrop", 619);
  assert.equal(locks.length, 1);
  tap("hardDrop", 620);
  tap("hardDrop", 621);
  assert.equal(locks.length, 3);
});

test("a held hard drop drops one piece", () => {
  const { pilot, locks } = flight();
  for (let t = 0; t < 2000; t += 30) pilot.press("hardDrop", t);
  assert.equal(locks.length, 1);
});

test("while the player is away nothing locks, and a press brings settling back", () => {
  const { pilot, locks, at, tap } = flight({}, ON_THE_FLOOR);
  pilot.isAway = true;
  at(5000);
  tap("hold", 5000);
  at(5499);
  assert.deepEqual([locks.length, pilot.isAway], [0, false]);
  at(5500);
  assert.equal(locks.length, 1);
});

test("a piece is touched by a key held over from the last one, even if let go before it locks", () => {
  const { pilot, locks, at } = flight();
  pilot.press("softDrop", 0);
  at(1900);
  pilot.release("softDrop", 1900);
  at(17_000);
  const seen = locks.map(({ keys, untouched }) => [keys, untouched]);
  assert.deepEqual(seen, [
    [1, false],
    [0, false],
    [0, true],
  ]);
});

function randomInputs(random) {
  const actions = Object.keys(defaultSettings().keys);
  const inputs = [];
  for (let t = 0; t < 60_000; t += random() * 250) {
    const action = actions[Math.floor(random() * actions.length)];
    inputs.push({ t, how: "press", action }, { t: t + random() * 400, how: "release", action });
  }
  return inputs.sort((a, b) => a.t - b.t);
}

function placements(inputs, handling, fps) {
  const locks = [];
  let stack = EMPTY_STACK;
  const spawn = (t) => pilot.spawn({ stack, piece: PIECES[locks.length % 7], rowMs: 70 }, t);
  const pilot = new Pilot(handling, {
    locked(lock) {
      locks.push(lock);
      stack = clear(fill(stack, lock.piece, lock.pose)).stack;
      if (height(stack) > 15) stack = EMPTY_STACK;
      spawn(lock.t);
    },
    hold() {},
  });
  spawn(0);
  let frame = 0;
  for (const { t, how, action } of inputs) {
    for (; frame <= t; frame += 1000 / fps) pilot.advance(frame);
    pilot[how](action, t);
  }
  return locks;
}

test("the same timed inputs give the same placements at 30, 60, 144 and 240 frames a second", () => {
  const handlings = [{}, { arr: 0, das: 80, softDrop: 0 }, { arr: 7, repeatPause: 40 }];
  for (let seed = 0; seed < 9; seed++) {
    const inputs = randomInputs(seededRandom(seed));
    const handling = { ...defaultSettings(), ...handlings[seed % 3] };
    const [slowest, ...others] = [30, 60, 144, 240].map((fps) => placements(inputs, handling, fps));
    assert.ok(slowest.length > 40);
    for (const locks of others) assert.deepEqual(locks, slowest);
  }
});
