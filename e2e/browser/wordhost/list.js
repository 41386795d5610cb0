// Lists and their items.

import { child, children, make, officeError } from "./file.js";

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {import("./paragraph.js").Paragraph} Paragraph
 */

export class ListItem {
  /** @param {Paragraph} paragraph */
  constructor(paragraph) {
    this.paragraph = paragraph;
  }

  get level() {
    return this.paragraph.numbering().level;
  }

  set level(level) {
    this.paragraph.number(this.paragraph.numbering().id, level);
  }
}

export class List {
  /** @param {Host} host @param {number} id */
  constructor(host, id) {
    this.host = host;
    this.id = id;
  }

  /** @param {number} level @param {Record<string, string | number>} settings */
  define(level, settings) {
    const definition = children(this.host.file.part("numbering"), "w:abstractNum").find((e) => e.getAttribute("w:abstractNumId") === String(this.id));
    if (!definition) throw officeError("InvalidArgument", "The stand-in renumbers only lists that it made.");
    for (const [name, val] of Object.entries(settings)) child(definition.children[level], name)?.replaceWith(make(name, { val }));
  }

  /** @param {number} level @param {string} numbering @param {(string | number)[]} pattern */
  setLevelNumbering(level, numbering, pattern) {
    this.define(level, {
      "w:numFmt": numbering === "Arabic" ? "decimal" : numbering[0].toLowerCase() + numbering.slice(1),
      "w:lvlText": pattern.map((piece) => (typeof piece === "number" ? `%${piece + 1}` : piece)).join(""),
    });
  }

  /** @param {number} level */
  setLevelBullet(level) {
    this.define(level, { "w:numFmt": "bullet", "w:lvlText": "•" });
  }

  /** @param {number} level @param {number} start */
  setLevelStartingNumber(level, start) {
    this.define(level, { "w:start": start });
  }
}
