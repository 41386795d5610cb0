// Paragraphs: their marks, formatting and lists.

import { readAtoms } from "./atoms.js";
import { changesIn } from "./changes.js";
import { USER, all, around, child, children, copy, ensure, make, newID, officeError, revision, value } from "./file.js";
import { List, ListItem } from "./list.js";
import { Range, untracked } from "./range.js";
import { Cell, Table } from "./table.js";

/** @typedef {import("./host.js").Host} Host */

/** The element and the attribute behind each measure, in points. @type {Record<string, string[]>} */
const MEASURES = {
  leftIndent: ["w:ind", "left"], rightIndent: ["w:ind", "right"], firstLineIndent: ["w:ind", "firstLine"],
  spaceBefore: ["w:spacing", "before"], spaceAfter: ["w:spacing", "after"], lineSpacing: ["w:spacing", "line"],
};

export class Paragraph {
  /** @param {Host} host @param {Element} element */
  constructor(host, element) {
    this.host = host;
    this.element = element;
    this.atoms = readAtoms(element);
  }

  /** The atoms, to be changed. */
  edit() {
    this.host.edited.add(this);
    return this.atoms;
  }

  get text() {
    return this.getRange("Content").text;
  }

  /** @param {string} version */
  getReviewedText(version) {
    return `${this.getRange("Content").getReviewedText(version)}\r`;
  }

  /** @param {string} where */
  getRange(where) {
    return new Range({ paragraph: this, after: false }, { paragraph: this, after: true }).getRange(where);
  }

  /** @param {string} text @param {{matchCase?: boolean}} [options] */
  search(text, options) {
    return this.getRange("Content").search(text, options);
  }

  getNext() {
    const paragraphs = this.host.paragraphsIn(around(this.element, "w:txbxContent") ?? this.element.ownerDocument.documentElement);
    const next = paragraphs[paragraphs.indexOf(this) + 1];
    if (!next) throw officeError("ItemNotFound");
    return next;
  }

  get parentTableCell() {
    const cell = around(this.element, "w:tc");
    if (!cell) throw officeError("ItemNotFound");
    return new Cell(this.host, cell);
  }

  /** The w:rPr of the paragraph's mark. */
  markProperties() {
    const properties = ensure(this.element, "w:pPr");
    return child(properties, "w:rPr") ?? properties.insertBefore(make("w:rPr"), children(properties, "w:sectPr", "w:pPrChange")[0] ?? null);
  }

  /** Whether no paragraph follows directly, as at the end of a cell or of the document. */
  get endsBlock() {
    let next = this.element.nextElementSibling;
    while (next && !["w:p", "w:tbl", "w:sdt"].includes(next.tagName)) next = next.nextElementSibling;
    return !next && this.element.parentElement?.tagName !== "w:sdtContent";
  }

  /** A new, empty paragraph with this one's formatting. One that takes over its mark has the mark's history too. */
  twin(takesMark = false) {
    const properties = child(this.element, "w:pPr");
    const twin = make("w:p", {}, ...(properties ? [untracked(properties)] : []));
    if (takesMark) child(twin, "w:pPr")?.append(...children(properties, "w:pPrChange").map(copy));
    if (takesMark) child(child(twin, "w:pPr"), "w:numPr")?.append(...children(child(properties, "w:numPr"), "w:ins").map(copy));
    all(twin, "w:sectPr").forEach((section) => section.remove());
    return twin;
  }

  /** @param {string} text @param {string} where */
  insertParagraph(text, where) {
    const last = where === "After" && this.endsBlock;
    const twin = this.twin(last);
    this.element[where === "After" ? "after" : "before"](twin);
    const added = this.host.paragraph(twin);
    const inserted = this.host.mark("w:ins");
    if (last) added.markProperties().prepend(...children(this.markProperties(), "w:ins")); // the last mark stays the last
    if (inserted) (last ? this : added).markProperties().prepend(inserted);
    if (text) added.getRange("Content").insertText(text, "End");
    return added;
  }

  /** @param {number} rows @param {number} columns @param {string} where */
  insertTable(rows, columns, where) {
    if (where === "After" && this.endsBlock) this.insertParagraph("", "After"); // nothing may end with a table
    const table = Table.create(this.host, rows, columns);
    this.element[where === "After" ? "after" : "before"](table.element);
    return table;
  }

  delete() {
    this.getRange("Content").delete();
    if (!this.endsBlock || (this.host.tracking && !around(this.element, "w:tc"))) this.deleteMark();
  }

  deleteMark() {
    const deleted = this.host.mark("w:del");
    const mark = this.markProperties();
    if (!deleted || child(mark, "w:ins")?.getAttribute("w:author") === USER) this.joinNext();
    else if (!child(mark, "w:del")) mark.insertBefore(deleted, child(mark, "w:ins")?.nextSibling ?? mark.firstChild);
  }

  joinNext() {
    this.getNext().edit().unshift(...this.atoms);
    this.element.remove();
  }

  /** The w:pPr, to be changed, with the change tracked. */
  reformat() {
    const properties = ensure(this.element, "w:pPr");
    if (this.host.tracking && !child(properties, "w:pPrChange")) {
      const former = copy(properties);
      children(former, "w:rPr", "w:sectPr").forEach((element) => element.remove());
      properties.appendChild(revision("w:pPrChange")).append(former);
    }
    return properties;
  }

  /** @param {Element} element */
  setProperty(element) {
    const properties = this.reformat();
    child(properties, element.tagName)?.remove();
    properties.prepend(element);
  }

  /** A style resets direct formatting. @param {string} name */
  set style(name) {
    const id = this.host.styleID(name);
    children(this.reformat(), "w:numPr", "w:ind", "w:jc", "w:spacing").forEach((element) => element.remove());
    this.setProperty(make("w:pStyle", { val: id }));
  }

  /** @param {string} name */
  set styleBuiltIn(name) {
    this.style = this.host.builtInStyle(name);
  }

  /** @param {string} name */
  set alignment(name) {
    this.setProperty(make("w:jc", { val: { Centered: "center", Justified: "both" }[name] ?? name.toLowerCase() }));
  }

  /** The list and level, from the paragraph or else its style. */
  numbering() {
    const own = child(this.element, "w:pPr");
    const sources = [own, ...this.host.styleChain(value(own, "w:pStyle")).map((style) => child(style, "w:pPr"))].map((p) => child(p, "w:numPr"));
    const first = (/** @type {string} */ name) => Number(sources.map((source) => value(source, name)).find((text) => text !== undefined) ?? 0);
    return { id: first("w:numId"), level: first("w:ilvl") };
  }

  /** @param {number} id @param {number} level */
  number(id, level) {
    this.setProperty(make("w:numPr", {}, make("w:ilvl", { val: level }), make("w:numId", { val: id })));
  }

  get listOrNullObject() {
    return this.numbering().id ? new List(this.host, this.numbering().id) : null;
  }

  get listItemOrNullObject() {
    return this.numbering().id ? new ListItem(this) : null;
  }

  get listItem() {
    if (!this.listItemOrNullObject) throw officeError("ItemNotFound");
    return this.listItemOrNullObject;
  }

  /** @param {number} id @param {number} level */
  attachToList(id, level) {
    if (this.numbering().id) throw officeError("GeneralException", "The paragraph is a list item already.");
    this.number(id, level);
    return new List(this.host, id);
  }

  detachFromList() {
    this.number(0, 0);
  }

  startNewList() {
    const [numbering, id] = [this.host.file.part("numbering"), newID()];
    const levels = Array.from({ length: 9 }, (_, ilvl) => make("w:lvl", { ilvl }, make("w:start", { val: 1 }), make("w:numFmt", { val: "bullet" }), make("w:lvlText", { val: "•" })));
    numbering.prepend(make("w:abstractNum", { abstractNumId: id }, ...levels));
    numbering.append(make("w:num", { numId: id }, make("w:abstractNumId", { val: id })));
    return this.attachToList(id, 0);
  }

  getTrackedChanges() {
    return changesIn(this);
  }
}

for (const [name, [element, attribute]] of Object.entries(MEASURES)) {
  Object.defineProperty(Paragraph.prototype, name, {
    set(points) {
      const hangs = attribute === "firstLine" && points < 0;
      const measures = ensure(this.reformat(), element);
      if (attribute === "firstLine") ["w:firstLine", "w:hanging"].forEach((key) => measures.removeAttribute(key));
      measures.setAttributeNS(measures.namespaceURI, `w:${hangs ? "hanging" : attribute}`, String(Math.round((hangs ? -points : points) * 20)));
    },
  });
}
