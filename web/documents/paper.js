// Draws a document as a sheet of paper, with room in the margin beside each passage.

import { h } from "../shared/dom.js";

/** @import { Block, Galley, Mark, Row, Span, Table } from "./types.js" */

/**
 * A paragraph, or some rows of a table, and what belongs in its margin.
 * @typedef {{content: HTMLElement, characters: number, changes: string[], comments: string[]}} Passage
 */
/** @typedef {{element: HTMLElement, effect: Mark["effect"], text?: string}} Marked */

const tags = /** @type {const} */ ({ add: "ins", remove: "del", format: "span" });
const twipsPerEm = 240;
/** The width of the text on a page of A4 or Letter, in twips. */
const pageWidth = 9200;

export class Paper {
  /** @type {Passage[]} */
  passages = [];
  /** @type {Map<string, Marked[]>} What each change marks, in reading order. */
  marked = new Map();
  /** @type {Map<string, HTMLElement>} */
  paragraphs = new Map();

  #size;
  #colourOf;
  /** @type {Map<string | undefined, {change?: string, comment?: string}[]>} What is not in a margin yet, by paragraph. */
  #waiting = new Map();
  #next = emptyPassage();

  /**
   * @param {Galley} galley
   * @param {(change: string) => string} colourOf
   */
  constructor(galley, colourOf) {
    this.#size = galley.size;
    this.#colourOf = colourOf;
    for (const { id, paragraph } of galley.changes) listAt(this.#waiting, paragraph).push({ change: id });
    for (const { id, paragraph, parent } of galley.comments) if (!parent) listAt(this.#waiting, paragraph).push({ comment: id });
    this.#flow(galley.body);
    for (const part of galley.parts) {
      this.#close(h("p", "part", part.label));
      this.#flow(part.blocks);
    }
    if (this.#waiting.size > 0) {
      for (const paragraph of this.#waiting.keys()) this.#claim(paragraph);
      this.#close(h("p", "part", "Elsewhere in the file"));
    }
  }

  /** @param {Block[]} blocks */
  #flow(blocks) {
    for (const block of blocks) {
      if (block.table) this.#flowTable(block.table);
      else this.#close(this.#paragraph(block, pageWidth));
    }
  }

  /**
   * Makes a passage of each row, so that a long table has its notes beside the
   * rows that they are on. With one set of column widths, the rows read as one table.
   * @param {Table} table
   */
  #flowTable(table) {
    for (const [i, row] of table.rows.entries()) {
      const element = this.#table(table, [row]);
      element.classList.toggle("continued", i > 0);
      element.classList.toggle("continues", i < table.rows.length - 1);
      this.#close(element);
    }
  }

  /** @param {HTMLElement} content */
  #close(content) {
    this.passages.push({ ...this.#next, content });
    this.#next = emptyPassage();
  }

  /** @param {string | undefined} paragraph */
  #claim(paragraph) {
    for (const { change, comment } of this.#waiting.get(paragraph) ?? []) {
      if (change !== undefined) this.#next.changes.push(change);
      if (comment !== undefined) this.#next.comments.push(comment);
    }
    this.#waiting.delete(paragraph);
  }

  /**
   * @param {Block[]} blocks
   * @param {number} width In twips.
   * @returns {HTMLElement[]}
   */
  #blocks(blocks, width) {
    return blocks.map((block) => (block.table ? this.#table(block.table, block.table.rows) : this.#paragraph(block, width)));
  }

  /**
   * @param {Table} table
   * @param {Row[]} rows
   */
  #table({ widths }, rows) {
    const total = widths.reduce((sum, width) => sum + width, 0);
    return h("table", { role: "presentation" },
      total > 0 && h("colgroup", {}, widths.map((width) => h("col", { style: { width: `${(100 * width) / total}%` } }))),
      h("tbody", {}, rows.map((row) => this.#tint(row.marks, h("tr", {},
        row.cells[0]?.column > 0 && h("td", { colspan: row.cells[0].column, class: "absent" }),
        row.cells.map((cell) => this.#tint(cell.marks, h("td",
          { colspan: cell.span > 1 && cell.span, class: [cell.merged && "merged", cell.shaded && "shaded"].filter(Boolean).join(" ") },
          this.#blocks(cell.blocks, widths.slice(cell.column, cell.column + cell.span).reduce((sum, width) => sum + width, 0) || pageWidth)))))))));
  }

  /**
   * @param {Block} block
   * @param {number} width In twips.
   * @returns {HTMLElement}
   */
  #paragraph(block, width) {
    const { id = "", marker, heading, spans = [], marks = [], boxes } = block;
    const indent = Math.min(Math.max(block.indent ?? 0, 0), width / 2);
    const firstLine = Math.min(Math.max(block.first_line ?? 0, -indent), width / 2);
    const scale = Math.min(Math.max((block.size ?? this.#size) / this.#size, 0.85), 1.8);
    /** @param {number} twips */
    const length = (twips) => `calc(${twips / twipsPerEm} * var(--em))`;
    const isHeading = !!heading && spans.length > 0 && spans.reduce((sum, span) => sum + span.text.length, 0) < 120;
    this.#claim(id);
    const element = h("p", {
      class: spans.length + marks.length === 0 && !marker && "blank", role: isHeading && "heading", "aria-level": isHeading && Math.min(heading + 1, 6), dir: "auto",
      style: { "padding-inline-start": indent ? length(indent) : null, "text-indent": firstLine ? length(firstLine) : null, "text-align": block.align, "font-size": scale === 1 ? null : `${scale}em` },
    },
    marker && this.#wrap(marks.filter(({ effect }) => effect !== "format"),
      h("span", { class: isHeading && spans[0].look?.includes("bold") ? "marker bold" : "marker", style: { "min-width": firstLine < 0 ? length(-firstLine) : null } }, marker)),
    spans.map((span) => this.#span(span)),
    marks.length > 0 && this.#wrap(marks, h("span", { class: "pilcrow", "aria-hidden": "true" })));
    this.paragraphs.set(id, element);
    return boxes ? h("div", {}, element, boxes.map((box) => h("div", "box", this.#blocks(box, width)))) : element;
  }

  /** @param {Span} span */
  #span({ text, look, marks = [], comments }) {
    this.#next.characters += text.length;
    const classes = [look, comments && "commented"].filter(Boolean).join(" ");
    return this.#wrap(marks, classes ? h("span", classes, text) : text, text);
  }

  /**
   * @param {Mark[]} marks The outermost first.
   * @param {HTMLElement | string} content
   * @param {string} [text] The words that are marked, if any.
   */
  #wrap(marks, content, text) {
    return marks.reduceRight((inner, mark) => this.#register(mark, h(tags[mark.effect], {}, inner), text), content);
  }

  /**
   * Marks a whole row or cell.
   * @param {Mark[] | undefined} marks
   * @param {HTMLElement} element
   */
  #tint(marks, element) {
    for (const mark of marks ?? []) this.#register(mark, element);
    return element;
  }

  /**
   * @param {Mark} mark
   * @param {HTMLElement} element
   * @param {string} [text]
   */
  #register({ change, effect }, element, text) {
    element.dataset.change = change;
    element.classList.add(effect, this.#colourOf(change));
    listAt(this.marked, change).push({ element, effect, text });
    return element;
  }
}

/** @returns {Omit<Passage, "content">} */
const emptyPassage = () => ({ characters: 0, changes: [], comments: [] });

/**
 * @template Key, Item
 * @param {Map<Key, Item[]>} map
 * @param {Key} key
 */
function listAt(map, key) {
  const list = map.get(key) ?? [];
  map.set(key, list);
  return list;
}

/**
 * Lays passages out in groups that the browser skips while they are off the
 * screen, which is what keeps a long contract quick. A group ends, where it can,
 * away from notes, since a note that hangs below its group would leave a gap in the text.
 * @param {Passage[]} passages
 * @param {(passage: Passage) => HTMLElement[]} notesOf
 */
export function sheet(passages, notesOf) {
  const [usual, most, clearOfNotes, charactersPerLine, lineHeight] = [30, 80, 8, 85, 24];
  const element = h("article", { class: "sheet", "aria-label": "Document" });
  let [group, height, sinceNote] = [h("div"), 0, 0];
  for (const passage of passages) {
    if (group.childElementCount >= (sinceNote >= clearOfNotes ? usual : most)) [group, height] = [h("div"), 0];
    const notes = notesOf(passage);
    sinceNote = notes.length > 0 ? 0 : sinceNote + 1;
    height += (Math.ceil(passage.characters / charactersPerLine) + 0.4) * lineHeight;
    group.append(notes.length > 0 ? h("div", "annotated", h("div", "wait"), h("div", "margin", notes), passage.content) : passage.content);
    group.style.setProperty("contain-intrinsic-height", `auto ${Math.round(height)}px`);
    if (!group.parentNode) element.append(group);
  }
  return element;
}
