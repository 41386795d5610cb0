// Finds a stretch of a paragraph, although Office.js has no offsets.
//
// Its search takes 255 characters at most, finds nothing across a tracked
// deletion, and may match deleted text or another kind of quote. So only the two
// ends of a stretch are searched for, and a hit counts only if the text from the
// paragraph's start up to it is exactly what it should be.

import { StaleError } from "./plan.js";

/** @typedef {import("./plan.js").Stretch} Stretch */

/** How much of each end is tried first. A single character is tried next. */
const NEEDLE = 24;

/** @type {Record<string, string>} */
const SEARCH_CODES = { "^": "^^", "\t": "^t", "\n": "^l", "\u00a0": "^s", "\u2011": "^~" };

/**
 * Text from Word as the server reads it: without the codes of fields, or the
 * characters that stand for notes, comments, pictures and the ends of paragraphs.
 * @param {string} text
 */
export function plain(text) {
  /* eslint-disable no-control-regex -- these are Word's own characters */
  return text
    .replace(/\x13[^\x14\x15]*/g, "")
    .replace(/[\v\f\x0e]/g, "\n")
    .replaceAll("\x1e", "\u2011")
    .replace(/\r\n|[\x00-\x08\r\x0f-\x1f]/g, "");
  /* eslint-enable no-control-regex */
}

/**
 * The text of paragraphs with their pending changes accepted. The `text` property
 * will not do, since it depends on how the window shows markup.
 * @param {Word.RequestContext} context
 * @param {Word.Paragraph[]} paragraphs
 */
export async function currentTexts(context, paragraphs) {
  const results = paragraphs.map((paragraph) => paragraph.getReviewedText("Current"));
  await context.sync();
  return results.map((result) => plain(result.value));
}

/**
 * The range of each stretch. An empty one has none.
 * @param {Word.Paragraph} paragraph
 * @param {string} text the paragraph's current text
 * @param {Stretch[]} stretches
 */
export async function locate(paragraph, text, stretches) {
  const wanted = stretches.filter(({ from, to }) => from < to);
  /** @type {(Word.Range | undefined)[]} the head and the tail of each */
  let ends = [];
  for (const length of [NEEDLE, 1]) {
    const needles = wanted.flatMap(({ from, to }) => {
      const letters = [...text.slice(from, to)];
      const [head, tail] = [letters.slice(0, length).join(""), letters.slice(-length).join("")];
      return [{ from, to: from + head.length }, { from: to - tail.length, to }];
    });
    const known = ends;
    const found = await find(paragraph, text, needles.filter((_, i) => !known[i]));
    ends = needles.map((_, i) => known[i] ?? found.shift());
  }
  return stretches.map(({ from, to }) => {
    if (from === to) return undefined;
    const [head, tail] = ends.splice(0, 2);
    if (!head || !tail) throw new StaleError(`Word could not find “${text.slice(from, to).slice(0, 60)}”.`);
    return head === tail ? head : head.expandTo(tail);
  });
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {string} text
 * @param {Stretch[]} needles
 */
async function find(paragraph, text, needles) {
  if (needles.length === 0) return [];
  const searches = [...new Set(needles.map(({ from, to }) => text.slice(from, to)))].map((needle) => {
    const escaped = [...needle].map((letter) => SEARCH_CODES[letter] ?? letter).join("");
    return paragraph.search(escaped, { matchCase: true }).load("items/isEmpty");
  });
  await paragraph.context.sync();
  const start = paragraph.getRange("Start");
  const hits = searches.flatMap((search) => search.items).map((range) => ({
    range,
    own: range.getReviewedText("Current"),
    upTo: start.expandTo(range).getReviewedText("Current"),
  }));
  await paragraph.context.sync();
  return needles.map(({ from, to }) =>
    hits.find((hit) => plain(hit.own.value) === text.slice(from, to) && plain(hit.upTo.value) === text.slice(0, to))?.range);
}
