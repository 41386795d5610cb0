// The stand-in's document. It is not Word: it does what the Office.js reference
// says of the calls that the add-in makes, on the file's real XML.

import { writeAtoms } from "./atoms.js";
import { all, around, child, children, make, officeError, revision, value } from "./file.js";
import { Paragraph } from "./paragraph.js";
import { commentsOf, notesOf } from "./remarks.js";
import { mirrorBoxes, shapesOf } from "./shapes.js";

const fold = (name = "") => name.toLowerCase().replaceAll(" ", "");

export class Host {
  changeTrackingMode = "Off";
  /** @type {Map<Element, Paragraph>} */
  known = new Map();
  /** @type {Set<Paragraph>} */
  edited = new Set();
  /** @type {import("./range.js").Range | undefined} */
  selection;
  /** The text boxes that have been opened. @type {Set<Element>} */
  boxes = new Set();

  /** @param {import("./file.js").WordFile} file @param {string} platform */
  constructor(file, platform) {
    this.file = file;
    this.platform = platform;
  }

  get tracking() {
    return this.changeTrackingMode !== "Off";
  }

  /** A new revision, if changes are being tracked. @param {string} name */
  mark(name) {
    return this.tracking ? revision(name) : undefined;
  }

  /** @param {Element} element */
  paragraph(element) {
    const paragraph = this.known.get(element) ?? new Paragraph(this, element);
    this.known.set(element, paragraph);
    return paragraph;
  }

  /** A text box is a story of its own. @param {Element} root */
  paragraphsIn(root) {
    const box = root.tagName === "w:txbxContent" ? root : around(root, "w:txbxContent");
    return all(root, "w:p").filter((p) => around(p, "w:txbxContent") === box).map((p) => this.paragraph(p));
  }

  /** The file, with every edit written into it. */
  saved() {
    const boxed = [...this.edited].filter(({ element }) => around(element, "w:txbxContent"));
    for (const { element, atoms } of boxed) writeAtoms(element, atoms);
    mirrorBoxes(this);
    for (const { element, atoms } of this.edited) writeAtoms(element, atoms);
    return this.file;
  }

  get body() {
    const host = this;
    return {
      get paragraphs() { return host.paragraphsIn(host.file.body); },
      get footnotes() { return notesOf(host, "footnote"); },
      get endnotes() { return notesOf(host, "endnote"); },
      shapes: { getByTypes: () => shapesOf(host) },
      getComments: () => commentsOf(host),
      getOoxml: () => host.saved().flat(),
    };
  }

  get sections() {
    return all(this.file.body, "w:sectPr").filter((section) => !around(section, "w:sectPrChange")).map((section) => {
      const part = (/** @type {string} */ name) => (/** @type {string} */ type) => {
        const wanted = { Primary: "default", FirstPage: "first", EvenPages: "even" }[type];
        const id = children(section, name).find((e) => e.getAttribute("w:type") === wanted)?.getAttribute("r:id");
        const root = this.file.linked((link) => link.getAttribute("Id") === id);
        return { paragraphs: root ? this.paragraphsIn(root) : [] };
      };
      return { getHeader: part("w:headerReference"), getFooter: part("w:footerReference") };
    });
  }

  getSelection() {
    return this.selection ?? this.body.paragraphs[0].getRange("Start");
  }

  get styles() {
    return children(this.file.part("styles"), "w:style");
  }

  /** @param {string} name */
  styleID(name) {
    const id = this.styles.find((style) => fold(value(style, "w:name")) === fold(name))?.getAttribute("w:styleId");
    if (!id) throw officeError("InvalidArgument", `There is no style ${name}.`);
    return id;
  }

  /** Brings one of Word's own styles into the document. @param {string} name */
  builtInStyle(name) {
    if (!this.styles.some((style) => fold(value(style, "w:name")) === fold(name))) {
      const spaced = name.replace(/(?<=[a-z])(?=[A-Z\d])/g, " ");
      this.file.part("styles").append(make("w:style", { type: { TableGrid: "table", Hyperlink: "character" }[name] ?? "paragraph", styleId: name }, make("w:name", { val: spaced })));
    }
    return name;
  }

  /** A style and those that it is based on. @param {string | undefined} id @returns {Element[]} */
  styleChain(id) {
    const style = id && this.styles.find((e) => e.getAttribute("w:styleId") === id);
    return style ? [style, ...this.styleChain(child(style, "w:basedOn")?.getAttribute("w:val") ?? undefined)] : [];
  }
}
