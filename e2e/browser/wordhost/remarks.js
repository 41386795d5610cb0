// Comments and notes.

import { USER, all, children, make, newID } from "./file.js";

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {import("./range.js").Range} Range
 */

const W14 = "http://schemas.microsoft.com/office/word/2010/wordml";
const W15 = "http://schemas.microsoft.com/office/word/2012/wordml";

class Comment {
  /** @param {Host} host @param {Element} element */
  constructor(host, element) {
    this.host = host;
    this.element = element;
    this.authorName = element.getAttribute("w:author");
  }

  /** @param {Host} host @param {string} text */
  static create(host, text) {
    const paragraphs = text.split("\n").map((line) => make("w:p", {}, make("w:r", {}, make("w:t", {}, line))));
    return new Comment(host, host.file.part("comments").appendChild(make("w:comment", { id: newID(), author: USER }, ...paragraphs)));
  }

  get content() {
    return this.host.paragraphsIn(this.element).map((paragraph) => paragraph.text).join("\r");
  }

  /** The comment's entry among the threads. */
  thread() {
    const threads = this.host.file.part("commentsExtended", `<w15:commentsEx xmlns:w15="${W15}"/>`, "http://schemas.microsoft.com/office/2011/relationships/commentsExtended");
    const last = all(this.element, "w:p").at(-1);
    const key = last?.getAttribute("w14:paraId") ?? newID().toString(16).toUpperCase();
    last?.setAttributeNS(W14, "w14:paraId", key);
    const entry = [...threads.children].find((e) => e.getAttribute("w15:paraId") === key) ?? threads.appendChild(threads.ownerDocument.createElementNS(W15, "w15:commentEx"));
    entry.setAttributeNS(W15, "w15:paraId", key);
    return entry;
  }

  /** @param {string} text */
  reply(text) {
    const reply = Comment.create(this.host, text);
    reply.thread().setAttributeNS(W15, "w15:paraIdParent", this.thread().getAttribute("w15:paraId") ?? "");
    for (const paragraph of this.host.paragraphsIn(this.host.file.body)) {
      const at = paragraph.atoms.findIndex((atom) => atom.text === "\x05" && atom.element?.getAttribute("w:id") === this.element.getAttribute("w:id"));
      if (at >= 0) paragraph.edit().splice(at + 1, 0, reply.anchor("w:commentReference"));
    }
    return reply;
  }

  /** @param {boolean} done */
  set resolved(done) {
    this.thread().setAttributeNS(W15, "w15:done", String(Number(done)));
  }

  /** @param {string} name */
  anchor(name) {
    const isReference = name === "w:commentReference";
    return { text: isReference ? "\x05" : "", element: make(name, { id: this.element.getAttribute("w:id") ?? "" }), outside: !isReference, wrappers: [] };
  }
}

/** The comments that start a thread. @param {Host} host */
export function commentsOf(host) {
  return children(host.file.part("comments"), "w:comment").map((e) => new Comment(host, e)).filter((c) => !c.thread().hasAttribute("w15:paraIdParent"));
}

/** @param {Range} range @param {string} text */
export function addComment(range, text) {
  const comment = Comment.create(range.host, text);
  range.put(range.end, [comment.anchor("w:commentRangeEnd"), comment.anchor("w:commentReference")]);
  range.put(range.start, [comment.anchor("w:commentRangeStart")]);
  return comment;
}

/** @param {Range} range @param {string} kind @param {string} text */
export function addNote(range, kind, text) {
  const [{ host }, id] = [range, newID()];
  const note = host.file.part(`${kind}s`).appendChild(make(`w:${kind}`, { id }, make("w:p", {}, make("w:r", {}, make(`w:${kind}Ref`)))));
  host.paragraphsIn(note)[0].getRange("Content").insertText(` ${text}`, "End");
  return { reference: range.put(range.end, [{ text: "\x02", element: make(`w:${kind}Reference`, { id }), wrappers: [], inserted: host.mark("w:ins") }]) };
}

/** The notes in the order of their references. @param {Host} host @param {string} kind */
export function notesOf(host, kind) {
  const references = host.paragraphsIn(host.file.body).flatMap((p) => p.atoms).filter((atom) => atom.element?.tagName === `w:${kind}Reference` && !atom.gone);
  return references.map(({ element }) => {
    const note = [...host.file.part(`${kind}s`).children].find((e) => e.getAttribute("w:id") === element?.getAttribute("w:id"));
    return { type: kind, body: { paragraphs: note ? host.paragraphsIn(note) : [] } };
  });
}
