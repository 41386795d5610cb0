// The cards in the margin: one for each change, and one for each thread of comments.

import { h } from "../shared/dom.js";
import { sentence, when } from "../shared/format.js";

/** @import { Marked } from "./paper.js" */
/** @import { Change, Comment, Decision } from "./types.js" */

/**
 * @param {Change} change
 * @param {Marked[]} marked
 * @param {string} colour
 * @param {(decision: Decision) => void} decide
 */
export function changeCard(change, marked, colour, decide) {
  /** @type {(label: string, decision: Decision) => HTMLElement} */
  const choice = (label, decision) => h("button", {
    class: `small ${decision}`, onclick: () => decide(element.dataset.decision === decision ? "" : decision),
  }, label);
  const [accept, reject] = [choice("Accept", "accepted"), choice("Reject", "rejected")];
  const element = h("div", { class: `note ${colour}`, role: "group", "aria-label": `${sentence(change.kind)} by ${change.author}`, tabindex: -1, "data-note": change.id },
    byline(change, change.rule ?? change.kind),
    h("p", "words", wordsOf(marked, "remove", "del"), " ", wordsOf(marked, "add", "ins")),
    change.reason && h("p", {}, change.reason),
    h("div", "row", accept, reject));
  return {
    element,
    /** @param {Decision} decision */
    show(decision) {
      element.dataset.decision = decision;
      accept.ariaPressed = String(decision === "accepted");
      reject.ariaPressed = String(decision === "rejected");
      for (const { element, effect } of marked) {
        const gone = effect === (decision === "accepted" ? "remove" : "add");
        element.dataset.outcome = decision && (gone ? "gone" : "kept");
      }
    },
  };
}

/**
 * The words that a change removes, or those that it adds. The card shows two lines of them at most.
 * @param {Marked[]} marked
 * @param {Marked["effect"]} effect
 * @param {"ins" | "del"} tag
 */
function wordsOf(marked, effect, tag) {
  const pieces = marked.filter((each) => each.effect === effect && each.text);
  const text = pieces.map(({ element, text }, i) => (i > 0 && element.previousSibling !== pieces[i - 1].element ? ` … ${text}` : text)).join("").trim();
  return text && h(tag, {}, text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/**
 * @param {Comment[]} thread The comment, and then its replies.
 * @param {(author: string) => string} colourOf
 */
export function commentCard(thread, colourOf) {
  return h("div", { class: `note thread ${colourOf(thread[0].author)}`, role: "group", "aria-label": `Comment by ${thread[0].author}` },
    thread.map((comment) => h("div", colourOf(comment.author),
      byline(comment, comment.parent ? "reply" : comment.resolved ? "resolved" : "comment"),
      h("p", {}, comment.text))),
    h("small", "withdrawal", "Left out with the change that you rejected."));
}

/**
 * @param {{author: string, date?: string}} by
 * @param {string} kind
 */
function byline({ author, date }, kind) {
  return h("p", { class: "byline", title: date && when(date) }, h("strong", {}, author || "Unknown author"), h("span", {}, kind));
}
