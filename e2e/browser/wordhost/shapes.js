// Text boxes.

import { all, around, child, copy } from "./file.js";

/** @typedef {import("./host.js").Host} Host */

/** The body's text boxes, without those in groups. @param {Host} host */
export function shapesOf(host) {
  const objects = host.paragraphsIn(host.file.body).flatMap((paragraph) => paragraph.atoms).filter((atom) => !atom.gone);
  const boxes = objects.flatMap(({ element }) => (element && !element.querySelector("wgp, wpc, group") ? all(element, "w:txbxContent").slice(0, 1) : []));
  return boxes.map((box) => {
    const paragraphs = () => host.paragraphsIn(box);
    const getReviewedText = (/** @type {string} */ version) => paragraphs().map((paragraph) => paragraph.getReviewedText(version)).join("");
    return {
      type: "TextBox",
      textFrame: { hasText: paragraphs().some((paragraph) => paragraph.text !== "") },
      body: { getReviewedText, get paragraphs() { return (host.boxes.add(box), paragraphs()); } },
    };
  });
}

/** Word writes each box a second time, for older readers. @param {Host} host */
export function mirrorBoxes(host) {
  for (const box of host.boxes) {
    const fallback = child(around(box, "mc:AlternateContent"), "mc:Fallback");
    if (fallback) all(fallback, "w:txbxContent")[0]?.replaceWith(copy(box));
  }
}
