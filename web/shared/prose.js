// Shows the Markdown that models write: headings, lists, tables, code and
// emphasis. HTML, links and images stay text, since a document can talk a model
// into writing a URL that carries the document away.

import { h } from "./dom.js";

const listItem = /^\s*(?:[-*•]|(\d+)[.)])\s+/;
const tableRule = /^[\s|:-]*-[\s|:-]*$/;

/**
 * @param {string} markdown
 * @returns {HTMLElement}
 */
export function prose(markdown) {
  const lines = markdown.split(/\r?\n/);
  const blocks = [];
  while (lines.length > 0) {
    if (lines[0].trim()) blocks.push(takeBlock(lines));
    else lines.shift();
  }
  return h("div", "prose", blocks);
}

/** @param {string[]} lines */
function takeBlock(lines) {
  /** @param {(line: string) => boolean} belongs */
  const take = (belongs) => {
    const end = lines.findIndex((line, i) => i > 0 && !belongs(line));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  const [first, second = ""] = lines;
  if (first.startsWith("```")) {
    const code = take((line) => !line.startsWith("```")).slice(1);
    lines.shift();
    return h("pre", {}, code.join("\n"));
  }
  if (/^#{1,6} /.test(first)) return h("p", "heading", inline(take(() => false)[0].replace(/^#+ /, "")));
  if (first.includes("|") && second.includes("|") && tableRule.test(second)) return table(take((line) => line.includes("|")));
  if (listItem.test(first)) {
    const start = listItem.exec(first)?.[1];
    const items = take((line) => listItem.test(line)).map((line) => {
      const value = listItem.exec(line)?.[1];
      return h("li", { value, class: !value && "bullet" }, inline(line.replace(listItem, "")));
    });
    return h(start ? "ol" : "ul", {}, items);
  }
  return h("p", {}, inline(take((line) => line.trim() !== "" && !listItem.test(line) && !/^(```|#{1,6} |\|)/.test(line)).join("\n")));
}

/** @param {string[]} lines */
function table([head, , ...body]) {
  /** @type {(tag: "th" | "td", line: string) => HTMLElement} */
  const row = (tag, line) => h("tr", {}, line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => h(tag, {}, inline(cell.trim()))));
  return h("table", {}, h("thead", {}, row("th", head)), h("tbody", {}, body.map((line) => row("td", line))));
}

/** @param {string} text */
function inline(text) {
  return text.split(/(\*\*[^*\n]+\*\*|`[^`\n]+`|(?<![\w*])\*[^\s*][^*\n]*\*(?![\w*]))/).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part.startsWith("**")) return h("strong", {}, part.slice(2, -2));
    return h(part.startsWith("`") ? "code" : "em", {}, part.slice(1, -1));
  });
}
