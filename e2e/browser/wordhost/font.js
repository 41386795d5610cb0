// The properties of Word.Font, as a run has them.

import { child, copy, make, officeError, revision } from "./file.js";

/** Word has only these colours to highlight with. @type {Record<string, string>} */
const HIGHLIGHTS = {
  "#FFFF00": "yellow", "#00FF00": "green", "#00FFFF": "cyan", "#FF00FF": "magenta", "#0000FF": "blue", "#FF0000": "red",
  "#000080": "darkBlue", "#008080": "darkCyan", "#008000": "darkGreen", "#800080": "darkMagenta", "#800000": "darkRed",
  "#808000": "darkYellow", "#808080": "darkGray", "#C0C0C0": "lightGray", "#000000": "black", "#FFFFFF": "white",
};

/** @param {string} name @param {unknown} setting */
export function fontElement(name, setting) {
  const text = String(setting);
  const toggle = { bold: "w:b", italic: "w:i", strikeThrough: "w:strike", allCaps: "w:caps" }[name];
  if (toggle) return make(toggle, { val: Number(setting) });
  if (name.endsWith("script")) return make("w:vertAlign", { val: setting ? name : "baseline" });
  if (name === "underline") return make("w:u", { val: text.toLowerCase() });
  if (name === "highlightColor") return make("w:highlight", { val: setting ? HIGHLIGHTS[text] : "none" });
  if (name === "color") return make("w:color", { val: text.slice(1) });
  if (name === "size") return make("w:sz", { val: Number(setting) * 2 });
  if (name === "name") return make("w:rFonts", { ascii: text, hAnsi: text });
  throw officeError("InvalidArgument", `A font has no property ${name}.`);
}

/** @param {Element | undefined} properties @param {Element} element @param {boolean} tracked */
export function withProperty(properties, element, tracked) {
  const changed = properties ? copy(properties) : make("w:rPr");
  if (tracked && !child(changed, "w:rPrChange")) changed.appendChild(revision("w:rPrChange")).append(properties ? copy(properties) : make("w:rPr"));
  child(changed, element.tagName)?.remove();
  changed.prepend(copy(element));
  return changed;
}
