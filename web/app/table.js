import { h } from "../shared/dom.js";
import { number } from "../shared/format.js";

/** @import { Child } from "../shared/dom.js" */

/**
 * @template Row
 * @typedef {[heading: Child, cell: (row: Row) => Child, look?: string]} Column
 */

/** Rows are drawn this many at a time, as the reader nears the end. */
const batch = 100;

/**
 * A table of any length.
 * @template Row
 * @param {string} label
 * @param {readonly Row[]} rows
 * @param {Column<Row>[]} columns The first heads its row.
 */
export function table(label, rows, columns) {
  const element = h("table", "data", h("thead", {}, h("tr", {}, columns.map(([heading, , look]) => h("th", { class: look, scope: "col" }, heading)))));
  let drawn = 0;
  const more = h("button", { type: "button", class: "plain", onclick: extend });
  const nearEnd = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && extend(), { rootMargin: "600px" });
  function extend() {
    element.append(h("tbody", {}, rows.slice(drawn, (drawn += batch)).map((row) =>
      h("tr", {}, columns.map(([, cell, look], i) => h(i ? "td" : "th", { class: look, scope: !i && "row" }, cell(row)))))));
    more.textContent = `Show more of ${number(rows.length)}`;
    more.hidden = drawn >= rows.length;
    nearEnd.disconnect();
    if (!more.hidden) nearEnd.observe(more);
  }
  extend();
  return h("div", {}, scroller(label, element), more);
}

/**
 * A region that may be wider or taller than its place, and scrolls by keyboard.
 * @param {string} label
 * @param {Child} content
 * @param {string} [look]
 */
export function scroller(label, content, look = "") {
  return h("div", { class: `scroller ${look}`, role: "group", "aria-label": label, tabindex: 0 }, content);
}

/** @param {string} text A heading for screen readers only. */
export const unseen = (text) => h("span", "unseen", text);
