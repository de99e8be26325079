/** A fair player who knows only keys: turn at the top, tap sideways, drop. */

import { CLOCKWISE, shift, turn } from "../../../blockfall/static/blockfall/js/rules/moves.js";
import { cells, spawnPose } from "../../../blockfall/static/blockfall/js/rules/pieces.js";
import {
  clear,
  EMPTY,
  fill,
  height,
  landing,
  WIDTH,
} from "../../../blockfall/static/blockfall/js/rules/stack.js";

/** The actions that take the piece to the best place, and the pose in which it will lock. */
export function plan(stack, piece, from = spawnPose(piece)) {
  const options = [];
  let turned = from;
  for (let turns = 0; turns < 4 && turned; turns++) {
    for (const [action, dx] of Object.entries({ left: -1, right: 1 })) {
      const actions = Array(turns).fill("clockwise");
      for (let pose = turned; pose; pose = shift(stack, piece, pose, dx, 0)) {
        const rest = landing(stack, piece, pose);
        options.push({
          actions: [...actions, "hardDrop"],
          pose: rest,
          cost: cost(stack, piece, rest),
        });
        actions.push(action);
      }
    }
    turned = turn(stack, piece, turned, CLOCKWISE);
  }
  return options.reduce((best, option) => (option.cost < best.cost ? option : best));
}

/** While the stack is low it keeps the last column open, for clears that attack. */
function cost(stack, piece, pose) {
  const { stack: after, cleared } = clear(fill(stack, piece, pose));
  const columns = Array.from({ length: WIDTH }, (_, x) =>
    after
      .map((row) => row[x])
      .join("")
      .replace(/^\.+/, ""),
  );
  const heights = columns.map((column) => column.length);
  const covered = cells(piece, pose);
  let total = 9 * (columns.join("").split(EMPTY).length - 1);
  total -= covered.reduce((sum, [, y]) => sum + y, 0) / 2;
  if (height(stack) < 9) {
    heights.pop();
    if (cleared.length >= 2) total -= 30;
    else if (covered.some(([x]) => x === WIDTH - 1)) total += 12;
  }
  return heights.slice(1).reduce((sum, high, x) => sum + Math.abs(high - heights[x]), total);
}
