// Tables. Rows are tracked; columns are not offered, since Word cannot track them.

import { all, around, child, children, copy, ensure, make, officeError } from "./file.js";

/** @typedef {import("./host.js").Host} Host */

class Block {
  /** @param {Host} host @param {Element} element */
  constructor(host, element) {
    this.host = host;
    this.element = element;
  }
}

export class Table extends Block {
  /** @param {Host} host @param {number} rows @param {number} columns */
  static create(host, rows, columns) {
    const times = (/** @type {number} */ n, /** @type {() => Element} */ one) => Array.from({ length: n }, one);
    const row = () => new Row(host, make("w:tr", {}, ...times(columns, () => make("w:tc", {}, make("w:p"))))).track("w:ins");
    const grid = make("w:tblGrid", {}, ...times(columns, () => make("w:gridCol", { w: Math.floor(9000 / columns) })));
    return new Table(host, make("w:tbl", {}, make("w:tblPr"), grid, ...times(rows, () => row().element)));
  }

  get rows() {
    return children(this.element, "w:tr").map((row) => new Row(this.host, row));
  }

  /** @param {string} name */
  set style(name) {
    ensure(this.element, "w:tblPr").replaceChildren(make("w:tblStyle", { val: this.host.styleID(name) }));
  }

  /** @param {number} count */
  set headerRowCount(count) {
    for (const row of this.rows.slice(0, count)) ensure(row.element, "w:trPr").prepend(make("w:tblHeader"));
  }

  /** @param {string} name */
  set styleBuiltIn(name) {
    this.style = this.host.builtInStyle(name);
  }
}

class Row extends Block {
  get cells() {
    return all(this.element, "w:tc").filter((cell) => around(cell, "w:tr") === this.element).map((cell) => new Cell(this.host, cell));
  }

  get cellCount() {
    return this.cells.length;
  }

  /** @param {string} name */
  track(name) {
    const mark = this.host.mark(name);
    const properties = child(this.element, "w:trPr") ?? this.element.insertBefore(make("w:trPr"), child(this.element, "w:tblPrEx")?.nextSibling ?? this.element.firstChild);
    if (mark) properties.append(mark);
    return this;
  }

  /** New rows take after this one. @param {string} where @param {number} count */
  insertRows(where, count) {
    const rows = Array.from({ length: count }, () => {
      const cells = this.cells.map((cell) => make("w:tc", {}, ...children(cell.element, "w:tcPr").map(copy), cell.body.paragraphs[0].twin()));
      return new Row(this.host, make("w:tr", {}, ...cells)).track("w:ins");
    });
    this.element[where === "After" ? "after" : "before"](...rows.map((row) => row.element));
    return rows;
  }

  delete() {
    if (!this.host.tracking) return this.element.remove();
    for (const paragraph of this.host.paragraphsIn(this.element)) paragraph.getRange("Content").delete();
    for (const row of [this.element, ...all(this.element, "w:tr")]) new Row(this.host, row).track("w:del");
  }
}

export class Cell extends Block {
  get body() {
    return { paragraphs: this.host.paragraphsIn(this.element) };
  }

  get parentRow() {
    const row = around(this.element, "w:tr");
    if (!row) throw officeError("ItemNotFound");
    return new Row(this.host, row);
  }

  get cellIndex() {
    return this.parentRow.cells.findIndex((cell) => cell.element === this.element);
  }
}
