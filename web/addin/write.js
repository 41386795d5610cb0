// Writes text, formatting, paragraphs and tables. Nothing here uses insertOoxml,
// which under tracking strikes out and retypes all that it touches.

import { locate } from "./locate.js";
import { textOf } from "./plan.js";

/**
 * @typedef {import("./plan.js").Block} Block
 * @typedef {import("./plan.js").Run} Run
 * @typedef {Map<string, {list?: Word.List, isNew?: boolean, levels: Set<number>}>} Lists
 *   the lists that the document has or has been given, by the server's id
 */

/**
 * Writes runs one after another, the first at a place.
 * @param {Word.Range} range
 * @param {"Replace" | "Before" | "After" | "End"} where
 * @param {Run[]} runs
 */
function writeRuns(range, where, runs) {
  const written = runs.map((run) => {
    const text = run.text.replaceAll("\n", "\v");
    if (run.note) {
      const at = where === "Before" ? range.getRange("Start") : range;
      range = (run.note === "footnote" ? at.insertFootnote(text) : at.insertEndnote(text)).reference;
    } else {
      range = range.insertText(text, where);
      if (run.font) Object.assign(range.font, run.font);
    }
    where = "After";
    return range;
  });
  // Links come last, so that the text after one does not become part of it.
  runs.forEach(({ link }, i) => link && (written[i].hyperlink = link));
}

/**
 * Changes the words of a paragraph. Every span is found before any is touched.
 * @param {Word.Paragraph} paragraph
 * @param {string} text its current text
 * @param {import("./plan.js").Span[]} spans
 */
export async function writeSpans(paragraph, text, spans) {
  if (text === "") {
    writeRuns(paragraph.getRange("Content"), "End", spans.flatMap((span) => span.runs ?? []));
    return;
  }
  const ranges = await locate(paragraph, text, spans.map((span) => (span.from < span.to ? span : beside(text, span.from))));
  for (const [i, { from, to, font, link, runs = [] }] of [...spans.entries()].reverse()) {
    if (link) {
      ranges[i].hyperlink = link;
    } else if (font) {
      Object.assign(ranges[i].font, font);
    } else if (from === to) {
      writeRuns(ranges[i], from === 0 ? "Before" : "After", runs);
    } else if (runs.length > 0 && !runs[0].note) {
      writeRuns(ranges[i], "Replace", runs);
    } else {
      writeRuns(ranges[i], "After", runs);
      ranges[i].delete();
    }
  }
}

/**
 * The text that an insertion goes after, or at the start of a paragraph, before.
 * @param {string} text
 * @param {number} at
 */
function beside(text, at) {
  if (at === 0) return { from: 0, to: [...text][0].length };
  return { from: at - [...text.slice(0, at)].slice(-12).join("").length, to: at };
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {string} text its current text
 * @param {import("./plan.js").Remark[]} comments
 */
export async function writeComments(paragraph, text, comments = []) {
  const ranges = await locate(paragraph, text, comments.filter(({ from, to }) => from < to));
  for (const { from, to, text: comment } of comments) {
    ((from < to && ranges.shift()) || paragraph.getRange("Content")).insertComment(comment);
  }
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {import("./plan.js").Format | undefined} format
 * @param {Lists} lists
 */
export async function writeFormat(paragraph, format, lists) {
  Object.assign(paragraph, format?.style);
  if (format?.list) await writeList(paragraph, format.list, lists);
  Object.assign(paragraph, format?.layout);
}

/**
 * @param {Word.Paragraph} paragraph
 * @param {import("./plan.js").List} wanted
 * @param {Lists} lists
 */
async function writeList(paragraph, wanted, lists) {
  const current = paragraph.listOrNullObject.load("id");
  const item = paragraph.listItemOrNullObject.load("level");
  await paragraph.context.sync();
  const known = lists.get(wanted.id);
  if (known && !known.list) throw new Error("The list that it belongs in has changed since it was sent.");
  if (!current.isNullObject && known?.list?.id === current.id) {
    if (item.level !== wanted.level) item.level = wanted.level;
  } else {
    if (!current.isNullObject) paragraph.detachFromList();
    if (known?.list) {
      paragraph.attachToList(known.list.id, wanted.level);
    } else if (wanted.id) {
      const list = paragraph.startNewList().load("id");
      paragraph.listItem.level = wanted.level;
      await paragraph.context.sync();
      lists.set(wanted.id, { list, isNew: true, levels: new Set() });
    }
  }
  numberLevel(wanted, lists);
}

/**
 * Gives a level of a new list its numbering, when the first item is put on it.
 * @param {import("./plan.js").List} wanted
 * @param {Lists} lists
 */
function numberLevel({ id, level, numbering, pattern, start }, lists) {
  const { list, isNew, levels } = lists.get(id) ?? {};
  if (!list || !isNew || !numbering || levels?.has(level)) return;
  levels?.add(level);
  if (numbering === "Bullet") {
    list.setLevelBullet(level, "Solid");
    return;
  }
  list.setLevelNumbering(level, /** @type {Word.ListNumbering} */ (numbering), pattern);
  if (start && start > 1) list.setLevelStartingNumber(level, start);
}

/**
 * @param {Word.Paragraph} paragraph an empty one
 * @param {Block} block
 * @param {Lists} lists
 */
async function fill(paragraph, block, lists) {
  await writeFormat(paragraph, block.format, lists);
  writeRuns(paragraph.getRange("Content"), "End", block.runs ?? []);
  await writeComments(paragraph, textOf(block.runs), block.comments);
}

/**
 * Inserts paragraphs and tables next to a paragraph. The tables go in last, so that
 * each paragraph inherits from the one before it, as the server has assumed.
 * @param {Word.Paragraph} anchor
 * @param {"Before" | "After"} where
 * @param {Block[]} blocks
 * @param {Lists} lists
 */
export async function writeBlocks(anchor, where, blocks, lists) {
  /** @type {(Word.Paragraph | undefined)[]} */
  const paragraphs = [];
  /** @type {Word.Paragraph | undefined} */
  let last;
  for (const block of blocks) {
    if (!block.rows) {
      last = last ? last.insertParagraph("", "After") : anchor.insertParagraph("", where);
      await fill(last, block, lists);
    }
    paragraphs.push(block.rows ? undefined : last);
  }
  for (const [i, { rows, style }] of blocks.entries()) {
    if (!rows) continue;
    const next = paragraphs.slice(i).find(Boolean) ?? (where === "Before" ? anchor : undefined);
    const columns = Math.max(...rows.map((row) => row.length));
    const table = (next ?? last ?? anchor).insertTable(rows.length, columns, next ? "Before" : "After");
    Object.assign(table, style);
    await fillRows(table.rows, rows, lists);
  }
}

/**
 * @param {Word.TableRowCollection} empty
 * @param {Block[][][]} rows
 * @param {Lists} lists
 */
export async function fillRows(empty, rows, lists) {
  empty.load("items/cellCount");
  await empty.context.sync();
  const cells = empty.items.map((row) => row.cells.load("items/cellIndex"));
  await empty.context.sync();
  for (const [r, row] of rows.entries()) {
    const { items } = cells[r];
    // A new row has the cells of its neighbour. If those are too few, the last takes the rest.
    for (const [c, cell] of items.entries()) {
      const [first, ...others] = c === items.length - 1 ? row.slice(c).flat() : (row[c] ?? []);
      if (!first) continue;
      const paragraph = cell.body.paragraphs.getFirst();
      await fill(paragraph, first, lists);
      await writeBlocks(paragraph, "After", others, lists);
    }
  }
}
