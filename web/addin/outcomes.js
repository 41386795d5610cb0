// Says what became of each edit. Those that were not made come first.

import { h } from "../shared/dom.js";
import { textOf } from "./plan.js";

/**
 * @typedef {import("./apply.js").Outcome} Outcome
 * @typedef {import("./plan.js").Block} Block
 */

/** How much unchanged text is shown on each side of a change, and the most of any other text. */
const [CONTEXT, MOST] = [40, 300];

/** @type {Record<string, string>} */
const TITLES = {
  change: "Edit", insert: "Insert", insert_rows: "Insert rows", join: "Join paragraphs", delete: "Delete", delete_row: "Delete a row",
  accept: "Accept an earlier change", reject: "Reject an earlier change", reply: "Reply to a comment", resolve: "Resolve a comment",
};

/**
 * @param {Outcome[]} outcomes
 * @param {string[]} manual
 * @param {Map<string, string | undefined>} reasons by the text that a paragraph had
 * @param {() => void} openRedline
 */
export function outcomesView(outcomes, manual, reasons, openRedline) {
  const inReadingOrder = outcomes.toSorted((a, b) => a.edit.story - b.edit.story || a.edit.paragraph - b.edit.paragraph);
  const made = inReadingOrder.filter(({ status }) => status === "applied");
  const missed = inReadingOrder.filter(({ status }) => status !== "applied");
  const list = (/** @type {Outcome[]} */ some) => h("ul", "edits stack", some.map((outcome) => item(outcome, reasons)));
  const edits = (/** @type {number} */ n) => `${n} ${n === 1 ? "edit" : "edits"}`;
  return h("div", "stack",
    missed.length > 0 && [h("p", "notice warn", `${edits(missed.length)} could not be made. Ask again to work from the document as it is now.`), list(missed)],
    manual.length > 0 && h("div", "notice warn", "Left for you to do in Word:", h("ul", {}, manual.map((step) => h("li", {}, step)))),
    missed.length + manual.length > 0 && h("button", { type: "button", onclick: openRedline }, "Open the whole redline in a new window"),
    made.length > 0 && h("details", { open: made.length <= 12 }, h("summary", "made", `${edits(made.length)} made, with tracking on`), list(made)));
}

/**
 * @param {Outcome} outcome
 * @param {Map<string, string | undefined>} reasons
 */
function item(outcome, reasons) {
  const { edit, text, status, message } = outcome;
  const comments = [edit, ...(edit.blocks ?? [])].flatMap((part) => part.comments ?? []);
  const retyped = edit.spans?.some((span) => !span.font && !span.link);
  const title = edit.kind !== "change" || retyped ? TITLES[edit.kind] : edit.spans || edit.format ? "Format" : "Comment";
  const reason = edit.kind === "insert" ? undefined : reasons.get(text);
  return h("li", status === "applied" ? "stack" : "stack missed",
    h("small", {}, h("b", {}, title), edit.label && ` · ${edit.label}`),
    h("p", "words", words(outcome)),
    comments.map((comment) => h("small", {}, `Comment: ${comment.text}`)),
    reason && comments.length === 0 && h("small", {}, reason),
    message && h("p", "why", status === "failed" ? `Check this one: it may be half made. ${message}` : message));
}

const clipped = (/** @type {string} */ text) => (text.length > MOST ? `${text.slice(0, MOST)}…` : text);

/** @param {Block[][][]} rows @returns {string} */
const rowsText = (rows) => rows.map((row) => row.map(blocksText).join(" | ")).join("\n");

/** @param {Block[]} blocks */
const blocksText = (blocks) => blocks.map((block) => (block.rows ? rowsText(block.rows) : textOf(block.runs))).join("\n");

/** @param {Outcome} outcome */
function words({ edit, text }) {
  if (edit.target) return `${edit.target.author}: “${clipped(edit.target.text)}”${edit.text ? `\n${edit.text}` : ""}`;
  if (edit.blocks || edit.rows) return h("ins", {}, clipped(edit.rows ? rowsText(edit.rows) : blocksText(edit.blocks ?? [])));
  if (edit.kind.startsWith("delete")) return h("del", {}, clipped(text));
  if (!edit.spans) return clipped(text);
  const { spans } = edit;
  const head = (/** @type {string} */ kept) => kept.slice(0, CONTEXT).replace(/\s\S*$/, "");
  const tail = (/** @type {string} */ kept) => kept.slice(-CONTEXT).replace(/^\S*\s/, "");
  const rest = text.slice(spans.at(-1)?.to);
  return [spans.map(({ from, to, font, link, runs }, i) => {
    const kept = text.slice(spans[i - 1]?.to ?? 0, from);
    const added = (runs ?? []).map((run) => (run.note ? ` [${run.note}: ${run.text}]` : run.text)).join("");
    return [
      kept.length <= (i === 0 ? 1 : 2) * CONTEXT ? kept : `${i === 0 ? "" : `${head(kept)} `}… ${tail(kept)}`,
      from < to && h(font || link ? "mark" : "del", {}, clipped(text.slice(from, to))),
      added && h("ins", {}, clipped(added)),
    ];
  }), rest.length > CONTEXT ? `${head(rest)} …` : rest];
}
