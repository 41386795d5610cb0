// Finds the sent paragraphs again in the open document.

import { align } from "./align.js";
import { currentTexts, plain } from "./locate.js";
import { StaleError } from "./plan.js";

/** One story of the open document, by the places that its paragraphs had when it was sent. */
export class OpenStory {
  /**
   * @param {Word.RequestContext} context
   * @param {import("./plan.js").Story} story
   */
  constructor(context, story) {
    this.context = context;
    this.story = story;
    /** What each paragraph should say now: as sent, or as an earlier edit left it. */
    this.texts = [...story.texts];
    /** @type {Word.Paragraph[]} */
    this.paragraphs = [];
    /** @type {number[]} */
    this.places = [];
  }

  async open() {
    const body = await this.body();
    if (!body) return;
    const all = body.paragraphs.load("items/text");
    await this.context.sync();
    this.paragraphs = all.items;
    const texts = all.items.map((paragraph) => plain(paragraph.text));
    // The cheap text is right for most paragraphs, and `unchanged` checks the ones that are edited.
    const matched = new Set(align(this.texts, texts));
    const doubtful = [...texts.keys()].filter((place) => !matched.has(place));
    const reviewed = await currentTexts(this.context, doubtful.map((place) => all.items[place]));
    doubtful.forEach((place, i) => (texts[place] = reviewed[i]));
    this.places = align(this.texts, texts);
  }

  /** @returns {Promise<Word.Body | undefined>} */
  async body() {
    const { document } = this.context;
    const { kind, type = "Primary" } = this.story;
    switch (kind) {
      case "header":
        return (await this.among(document.sections.load("items")))?.getHeader(type);
      case "footer":
        return (await this.among(document.sections.load("items")))?.getFooter(type);
      case "footnote":
        return (await this.among(document.body.footnotes.load("items/type")))?.body;
      case "endnote":
        return (await this.among(document.body.endnotes.load("items/type")))?.body;
      case "textbox":
        return this.textBox();
      default:
        return document.body;
    }
  }

  /**
   * The story's note or section, unless one has been added or removed: many notes say only "Ibid."
   * @template T
   * @param {{items: T[]}} collection
   */
  async among(collection) {
    await this.context.sync();
    return collection.items.length === this.story.among ? collection.items[this.story.index] : undefined;
  }

  /** The only text box that says what was sent. */
  async textBox() {
    const types = /** @type {Word.ShapeType[]} */ (["TextBox", "GeometricShape"]);
    const shapes = this.context.document.body.shapes.getByTypes(types).load("items/type");
    await this.context.sync();
    const frames = shapes.items.map((shape) => shape.textFrame.load("hasText"));
    await this.context.sync();
    // To ask for the body of a shape that has no text would give it one.
    const bodies = shapes.items.filter((_, i) => frames[i].hasText).map((shape) => shape.body);
    const texts = bodies.map((body) => body.getReviewedText("Current"));
    await this.context.sync();
    const alike = bodies.filter((_, i) => plain(texts[i].value) === this.texts.join(""));
    return alike.length === 1 ? alike[0] : undefined;
  }

  /**
   * The paragraph that was sent at an index, if it was found.
   * @param {number} index
   * @returns {Word.Paragraph | undefined}
   */
  at(index) {
    return this.paragraphs[this.places[index]];
  }

  /**
   * Returns the first of some paragraphs, having checked just now that they are
   * still together and say what they should.
   * @param {number} first
   * @param {number} last
   */
  async unchanged(first, last) {
    const start = this.places[first] ?? -1;
    if (start >= 0 && this.places.slice(first, last + 1).every((place, i) => place === start + i)) {
      const texts = await currentTexts(this.context, this.paragraphs.slice(start, start + last - first + 1));
      if (texts.every((text, i) => text === this.texts[first + i])) return this.paragraphs[start];
    }
    throw new StaleError("This text has changed since it was sent.");
  }

  /**
   * Whether nothing has been added or removed just before or after some paragraphs.
   * @param {number} first
   * @param {number} last
   */
  sameNeighbours(first, last) {
    const before = first === 0 ? -1 : this.places[first - 1];
    const after = this.places[last + 1] ?? this.paragraphs.length;
    return before === this.places[first] - 1 && after === this.places[last] + 1;
  }

  /**
   * Reads a paragraph again after an edit, and returns its text.
   * @param {number} index
   */
  async reread(index) {
    [this.texts[index]] = await currentTexts(this.context, [this.paragraphs[this.places[index]]]);
    return this.texts[index];
  }
}
