// Writes within a paragraph: words, their look, links, fields, notes and comments.

import { locate } from "./locate.js";
import { keepsWords } from "./plan.js";

/**
 * @typedef {import("./plan.js").Run} Run
 * @typedef {import("./plan.js").Span} Span
 * @typedef {{before?: Word.Range, own?: Word.Range, after?: Word.Range}} Place
 *   a span's words, and those next to it where it has a lead or a trail
 */

/** How many letters next to a span are searched for. */
const NEIGHBOUR = 12;

/**
 * Writes runs one after another, the first at a place.
 * @param {Word.Range} range
 * @param {"Replace" | "Before" | "After" | "Start" | "End"} where
 * @param {Run[]} runs
 */
export function writeRuns(range, where, runs) {
  const written = runs.map((run) => {
    const text = run.text.replaceAll("\n", "\v");
    if (run.note) {
      const at = where === "Before" || where === "Start" ? range.getRange("Start") : range;
      range = (run.note === "footnote" ? at.insertFootnote(text) : at.insertEndnote(text)).reference;
    } else {
      range = range.insertText(text, where);
      Object.assign(range.font, run.font);
    }
    where = "After";
    return range;
  });
  // Links and fields come last, so that the text after one does not become part of it.
  for (const [i, { link, field, text, font }] of runs.entries()) {
    if (link) written[i].hyperlink = link;
    if (!field) continue;
    // The result is written in, since Word would count clauses before the other edits are made.
    const result = written[i].insertField("Replace", field.type, field.text, true).result.insertText(text, "Replace");
    Object.assign(result.font, font);
  }
}

/**
 * Changes the words of a paragraph. Every span is found before any is touched.
 * @param {Word.Paragraph} paragraph
 * @param {string} text its current text
 * @param {Span[]} spans
 */
export async function writeSpans(paragraph, text, spans) {
  const places = await findPlaces(paragraph, text, spans);
  for (const [i, span] of [...spans.entries()].reverse()) writeSpan(paragraph.getRange("Content"), places[i], span);
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {string} text
 * @param {Span[]} spans
 * @returns {Promise<Place[]>}
 */
async function findPlaces(paragraph, text, spans) {
  const wanted = spans.map(({ from, to, lead, trail }) => [
    { from: lead ? from - [...text.slice(0, from)].slice(-NEIGHBOUR).join("").length : from, to: from },
    { from, to },
    { from: to, to: trail ? to + [...text.slice(to)].slice(0, NEIGHBOUR).join("").length : to },
  ]);
  const ranges = await locate(paragraph, text, wanted.flat());
  return spans.map((_, i) => ({ before: ranges[3 * i], own: ranges[3 * i + 1], after: ranges[3 * i + 2] }));
}

/**
 * @param {Word.Range} content the paragraph's
 * @param {Place} place
 * @param {Span} span
 */
function writeSpan(content, { before, own, after }, span) {
  const { lead, trail, runs = [] } = span;
  if (own && keepsWords(span)) {
    if (span.link) own.hyperlink = span.link;
    Object.assign(own, span.style);
    Object.assign(own.font, span.font);
  } else if (!own && !trail) {
    writeRuns(before ?? content, before ? "After" : "Start", runs);
  } else if (!own && !lead) {
    writeRuns(after ?? content, after ? "Before" : "End", runs);
  } else {
    const start = own && !lead ? own : (before?.getRange("End") ?? content.getRange("Start"));
    const end = own && !trail ? own : (after?.getRange("Start") ?? content.getRange("End"));
    replace(start === end ? start : start.expandTo(end), runs);
  }
}

/**
 * @param {Word.Range} range
 * @param {Run[]} runs
 */
function replace(range, runs) {
  if (runs.length > 0 && !runs[0].note) return writeRuns(range, "Replace", runs);
  writeRuns(range, "After", runs);
  range.delete();
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {string} text its current text
 * @param {import("./plan.js").Remark[]} comments
 */
export async function writeComments(paragraph, text, comments = []) {
  const ranges = await locate(paragraph, text, comments);
  for (const [i, comment] of comments.entries()) (ranges[i] ?? paragraph.getRange("Content")).insertComment(comment.text);
}
