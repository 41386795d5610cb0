import { h } from "../shared/dom.js";

/** @import { Passage } from "./paper.js" */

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
