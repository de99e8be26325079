/** A fair player who knows only keys: turn at the top, tap sideways, drop. */

import { CLOCKWISE, shift, turn } from "../../../blockfall/static/blockfall/js/rules/moves.js";
import { cells, spawnPose } from "../../../blockfall/static/blockfall/js/rules/pieces.js";
import {
  clear,
  EMPTY,
  fill,
  HEIGHT,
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

/** Rough edges and holes are bad. While the stack is low it saves up for clears that attack. */
function cost(stack, piece, pose) {
  const { stack: after, cleared } = clear(fill(stack, piece, pose));
  const isEmpty = (x, y) => y < 0 || after[y]?.[x] === EMPTY;
  let total = -cells(piece, pose).reduce((sum, [, y]) => sum + y, 0);
  for (let x = 0; x <= WIDTH; x++) {
    let isCovered = false;
    let well = 0;
    for (let y = 0; y < HEIGHT; y++) {
      const isGap = isEmpty(x, y);
      total += 3 * (isGap !== isEmpty(x - 1, y)) + 9 * (isGap !== isEmpty(x, y + 1));
      well = isGap && !isEmpty(x - 1, y) && !isEmpty(x + 1, y) ? well + 1 : 0;
      total += 3 * well + 8 * (isGap && isCovered);
      isCovered ||= !isGap;
    }
  }
  if (height(stack) >= 8) return total - 3 * cleared.length;
  return total + (cleared.length === 1 ? 22 : -6 * cleared.length);
}
