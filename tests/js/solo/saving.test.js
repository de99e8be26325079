import assert from "node:assert/strict";
import { test } from "node:test";
import { defaultSettings } from "../../../blockfall/static/blockfall/js/input/settings.js";
import { Seed } from "../../../blockfall/static/blockfall/js/rules/seed.js";
import { SoloGame } from "../../../blockfall/static/blockfall/js/solo/game.js";
import { savedGame, saveGame } from "../../../blockfall/static/blockfall/js/solo/saving.js";

const seed = "ab".repeat(32);
const stored = new Map();
Object.defineProperty(globalThis, "localStorage", {
  value: { getItem: (key) => stored.get(key), setItem: (key, text) => stored.set(key, text) },
});

const newGame = () =>
  new SoloGame(defaultSettings(), new Seed(seed), { locked() {}, moved() {} }, 0);

function tap(game, actions) {
  for (const action of actions) {
    game.press(action, 0);
    game.release(action, 0);
  }
}

function played() {
  const game = newGame();
  tap(game, ["left", "hardDrop", "hold", "right", "right", "hardDrop", "clockwise", "left"]);
  return game;
}

test("a saved game comes back paused, and goes on as if it had never been left", () => {
  const [game, resumed] = [played(), newGame()];
  saveGame({ ...game.snapshot, seed });
  resumed.restore(savedGame(), 0);
  assert.ok(resumed.isPaused);
  assert.deepEqual(resumed.scene, game.scene);
  resumed.resume(0);
  for (const each of [game, resumed]) tap(each, Array(6).fill("hardDrop"));
  assert.deepEqual([resumed.scene, resumed.score], [game.scene, game.score]);
});

test("whatever else is stored gives no game", () => {
  const whole = { ...played().snapshot, seed };
  for (const change of [
    { seed: "x" },
    { score: "1" },
    { next: [] },
    { player: null },
    { player: { ...whole.player, stack: ["."] } },
    { pose: { x: 99, y: 0, r: 0 } },
  ]) {
    saveGame({ ...whole, ...change });
    assert.equal(savedGame(), null);
  }
});
