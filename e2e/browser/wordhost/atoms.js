// A paragraph's content as a list of atoms: one for each character, and one for
// each thing that is not text. Every atom knows its formatting and its revisions.

import { child, children, copy, make, newID } from "./file.js";

/**
 * @typedef {object} Atom
 * @property {string} text what Word shows for it in a range's text
 * @property {Element} [element] what it is, unless it is a plain character
 * @property {boolean} [outside] it is not in a run, as a bookmark is not
 * @property {Element} [properties] its run's w:rPr, which is shared and so never changed
 * @property {Element[]} wrappers the links, content controls and so on around it
 * @property {Element} [inserted] its w:ins or w:moveTo
 * @property {Element} [deleted] its w:del or w:moveFrom
 * @property {boolean} [gone] it has been removed, and stays only for the ranges that end at it
 */

/** @type {Record<string, string>} */
const CHARACTERS = {
  "w:tab": "\t", "w:br": "\v", "w:cr": "\v", "w:noBreakHyphen": "\x1e", "w:softHyphen": "\x1f",
  "w:footnoteReference": "\x02", "w:endnoteReference": "\x02", "w:footnoteRef": "\x02", "w:endnoteRef": "\x02", "w:commentReference": "\x05",
};
const WRAPPERS = ["w:hyperlink", "w:smartTag", "w:customXml", "w:sdt", "w:sdtContent", "w:dir", "w:bdo"];
const SETTINGS = ["w:pPr", "w:rPr", "w:sdtPr", "w:sdtEndPr", "w:smartTagPr", "w:customXmlPr"];

/**
 * @param {Element} parent
 * @param {Omit<Atom, "text">} context
 * @returns {Atom[]}
 */
export function readAtoms(parent, context = { wrappers: [] }) {
  return [...parent.children].flatMap((element) => {
    const name = element.tagName;
    if (SETTINGS.includes(name)) return [];
    if (name === "w:ins" || name === "w:moveTo") return readAtoms(element, { ...context, inserted: element });
    if (name === "w:del" || name === "w:moveFrom") return readAtoms(element, { ...context, deleted: element });
    if (name === "w:fldSimple") return [...fieldStart(element.getAttribute("w:instr") ?? "", context), ...readAtoms(element, context), fieldEnd(context)];
    if (WRAPPERS.includes(name)) return readAtoms(element, { ...context, wrappers: [...context.wrappers, element] });
    if (name === "w:r") return readAtoms(element, { ...context, properties: child(element, "w:rPr") });
    if (name === "w:t" || name === "w:delText") return [...(element.textContent ?? "")].map((text) => ({ ...context, text }));
    return [{ ...context, text: CHARACTERS[name] ?? "", element, outside: parent.tagName !== "w:r" }];
  });
}

/** @param {string} fldCharType @param {Omit<Atom, "text">} context @returns {Atom} */
const fieldCharacter = (fldCharType, context) => ({ ...context, text: "", element: make("w:fldChar", { fldCharType }) });

/** What comes before a field's result. @param {string} code @param {Omit<Atom, "text">} context @returns {Atom[]} */
export const fieldStart = (code, context) =>
  [fieldCharacter("begin", context), { ...context, text: "", element: make("w:instrText", {}, code) }, fieldCharacter("separate", context)];

/** @param {Omit<Atom, "text">} context */
export const fieldEnd = (context) => fieldCharacter("end", context);

/**
 * @param {string} text
 * @param {Omit<Atom, "text">} context
 * @returns {Atom[]}
 */
export function atomsOf(text, context) {
  return [...text].map((letter) => {
    const name = Object.keys(CHARACTERS).find((key) => CHARACTERS[key] === letter);
    return { ...context, text: letter === "\u2011" ? "\x1e" : letter, element: letter === "\u2011" ? make("w:noBreakHyphen") : name ? make(name) : undefined };
  });
}

/**
 * Writes atoms back into their paragraph.
 * @param {Element} paragraph
 * @param {Atom[]} atoms
 */
export function writeAtoms(paragraph, atoms) {
  paragraph.replaceChildren(...children(paragraph, "w:pPr"));
  /** @type {{source: Element, written: Element}[]} */
  const open = [];
  /** @type {Atom | undefined} */
  let last;
  for (const atom of atoms.filter(({ gone }) => !gone)) {
    const path = [...atom.wrappers, atom.inserted, atom.deleted].filter((element) => element !== undefined);
    let shared = 0;
    while (shared < open.length && open[shared].source === path[shared]) shared++;
    const sameRun = shared === open.length && shared === path.length && last && !last.outside && last.properties === atom.properties;
    open.length = shared;
    for (const source of path.slice(shared)) open.push({ source, written: (open.at(-1)?.written ?? paragraph).appendChild(shell(source)) });
    const parent = open.at(-1)?.written ?? paragraph;
    if (atom.outside && atom.element) parent.append(copy(atom.element));
    else addToRun((sameRun && parent.lastElementChild) || parent.appendChild(make("w:r", {}, ...(atom.properties ? [copy(atom.properties)] : []))), atom);
    last = atom;
  }
}

/** A wrapper or a revision without its content. @param {Element} source */
function shell(source) {
  const element = /** @type {Element} */ (source.cloneNode());
  element.append(...children(source, ...SETTINGS).map(copy));
  if (element.hasAttribute("w:author")) element.setAttribute("w:id", String(newID()));
  return element;
}

/** @param {Element} run @param {Atom} atom */
function addToRun(run, atom) {
  const name = atom.deleted?.tagName === "w:del" ? "w:delText" : "w:t";
  if (atom.element) {
    run.append(copy(atom.element));
  } else if (run.lastElementChild?.tagName === name) {
    run.lastElementChild.textContent += atom.text;
  } else {
    run.appendChild(make(name, {}, atom.text)).setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  }
}
