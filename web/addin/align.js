// Lines up the paragraphs that were sent with those that the document has now.

/**
 * Gives, for each sent paragraph, its place among the current ones, or -1.
 *
 * A paragraph is matched only where there is no doubt: its text is the only one
 * of its kind between two matches, or nothing was added or removed between them.
 * So of two "[Reserved]" paragraphs, one deleted, neither is taken for the other.
 * @param {string[]} sent
 * @param {string[]} current
 */
export function align(sent, current) {
  const places = sent.map(() => -1);
  const gaps = [[0, sent.length, 0, current.length]];
  for (let gap = gaps.pop(); gap; gap = gaps.pop()) {
    let [from, , at] = gap;
    const [, to, , end] = gap;
    const anchors = longestInOrder(sharedUniques(sent, from, to, current, at, end));
    if (anchors.length === 0) {
      for (let i = from; i < to && to - from === end - at; i++) {
        if (sent[i] === current[at + i - from]) places[i] = at + i - from;
      }
      continue;
    }
    for (const [i, j] of anchors) {
      places[i] = j;
      gaps.push([from, i, at, j]);
      [from, at] = [i + 1, j + 1];
    }
    gaps.push([from, to, at, end]);
  }
  return places;
}

/**
 * The places of the texts that occur once in each of two stretches.
 * @param {string[]} sent @param {number} from @param {number} to
 * @param {string[]} current @param {number} at @param {number} end
 */
function sharedUniques(sent, from, to, current, at, end) {
  const theirs = uniques(current, at, end);
  return [...uniques(sent, from, to)].map(([text, i]) => [i, theirs.get(text) ?? -1]).filter(([i, j]) => i >= 0 && j >= 0);
}

/**
 * Maps each text to its place, or to -1 if it repeats.
 * @param {string[]} texts @param {number} from @param {number} to
 */
function uniques(texts, from, to) {
  /** @type {Map<string, number>} */
  const places = new Map();
  for (let i = from; i < to; i++) places.set(texts[i], places.has(texts[i]) ? -1 : i);
  return places;
}

/**
 * The most pairs that are in order on both sides; they are in order on the first already.
 * @param {number[][]} pairs
 */
function longestInOrder(pairs) {
  /** @typedef {{pair: number[], previous?: Link}} Link */
  /** @type {Link[]} */
  const ends = [];
  for (const pair of pairs) {
    let length = ends.length;
    while (length > 0 && ends[length - 1].pair[1] > pair[1]) length--;
    ends[length] = { pair, previous: ends[length - 1] };
  }
  const chain = [];
  for (let link = ends.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}
