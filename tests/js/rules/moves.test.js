import assert from "node:assert/strict";
import { test } from "node:test";
import { legalPlacements, route } from "../../../blockfall/static/blockfall/js/rules/moves.js";
import { PIECES } from "../../../blockfall/static/blockfall/js/rules/pieces.js";
import { fromRows } from "../../../blockfall/static/blockfall/js/rules/stack.js";

test("under open sky a route is steered along the top, never bounced off the stack", () => {
  const stack = fromRows([".GGG......", ".GGGG.....", ".GGGG.G...", ".GGGGGGG.G"]);
  for (const piece of PIECES) {
    for (const pose of legalPlacements(stack, piece)) {
      const falling = route(stack, piece, pose).filter(({ y }) => y > 0);
      assert.equal(falling.length, pose.y);
    }
  }
});

test("the route of a tuck ends by sliding under the roof", () => {
  const stack = fromRows(["GG........", "..........", ".........."]);
  const poses = route(stack, "O", { x: 0, y: 18, r: 0 }).slice(-3);
  assert.deepEqual(
    poses,
    [2, 1, 0].map((x) => ({ x, y: 18, r: 0 })),
  );
});
