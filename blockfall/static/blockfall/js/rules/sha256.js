/**
 * SHA-256 (FIPS 180-4) and its HMAC (RFC 2104).
 *
 * Browsers withhold `crypto.subtle` from pages served over plain HTTP, as on a local network.
 */

const BLOCK_BYTES = 64;
const ROUNDS = 64;

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < ROUNDS; n++) {
  if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
}

// The standard's constants are the first 32 bits after the point of the first primes' roots.
const fraction = (/** @type {number} */ root) => (root % 1) * 2 ** 32;
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => fraction(Math.cbrt(prime)));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK_BYTES) * BLOCK_BYTES);
  padded.set(message);
  padded[message.length] = 0x80;
  new DataView(padded.buffer).setBigUint64(padded.length - 8, BigInt(message.length * 8));
  let state = INITIAL;
  for (let start = 0; start < padded.length; start += BLOCK_BYTES) {
    state = compress(state, new DataView(padded.buffer, start, BLOCK_BYTES));
  }
  const digest = new DataView(new ArrayBuffer(state.byteLength));
  for (const [i, word] of state.entries()) digest.setInt32(4 * i, word);
  return new Uint8Array(digest.buffer);
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} message
 */
export function hmacSha256(key, message) {
  const block = new Uint8Array(BLOCK_BYTES);
  block.set(key.length > BLOCK_BYTES ? sha256(key) : key);
  const inner = sha256(Uint8Array.from([...block.map((byte) => byte ^ 0x36), ...message]));
  return sha256(Uint8Array.from([...block.map((byte) => byte ^ 0x5c), ...inner]));
}

/**
 * @param {Int32Array} state
 * @param {DataView} block
 */
function compress(state, block) {
  const words = schedule(block);
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < ROUNDS; i++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + words[i];
    const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }
  return Int32Array.from([a, b, c, d, e, f, g, h], (word, i) => word + state[i]);
}

/**
 * The word for each round, with the round's constant added.
 * @param {DataView} block
 */
function schedule(block) {
  const words = new Int32Array(ROUNDS);
  for (let i = 0; i < 16; i++) words[i] = block.getInt32(4 * i);
  for (let i = 16; i < ROUNDS; i++) {
    const [far, near] = [words[i - 15], words[i - 2]];
    const s0 = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const s1 = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    words[i] = words[i - 16] + s0 + words[i - 7] + s1;
  }
  return words.map((word, i) => word + ROUND_CONSTANTS[i]);
}

/**
 * @param {number} word
 * @param {number} bits
 */
function rotate(word, bits) {
  return (word >>> bits) | (word << (32 - bits));
}
