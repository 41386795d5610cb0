// Builds elements. A string always becomes a text node, so no input can become markup.

import { worded } from "./format.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly unknown[]} Child Arrays nest; false, null and undefined add nothing. */
/**
 * Attributes by name. `onclick` and the like are listeners, `style` is an
 * object of CSS properties, and a false, null or undefined value is left out.
 * @typedef {Record<string, unknown>} Attributes
 */

/**
 * An HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  append(element, children);
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Attributes | string} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name === "style") {
      // The Content-Security-Policy refuses style attributes, and allows this.
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting ?? "");
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  append(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {readonly unknown[]} children
 */
function append(element, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(element, child);
    else if (child instanceof Node) element.append(child);
    else if (child !== false && child != null && child !== "") element.append(String(child));
  }
}

/**
 * A control under its label.
 * @param {string} label
 * @param {Child} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  return h("label", "field", h("span", {}, label), control, hint && h("small", {}, hint));
}

/**
 * What went wrong, announced to screen readers.
 * @param {unknown} error
 */
export function failure(error) {
  return h("p", { class: "notice fail", role: "alert" }, worded(error instanceof Error ? error.message : String(error)));
}
