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
    h("p", "words", wordsOf(marked) || sentence(change.kind)),
    change.reason && h("p", {}, change.reason),
    h("div", "verdicts", byline(change, ` · ${change.rule ?? change.kind}`), accept, reject));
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
 * The start of what a change removes and adds, to fill one line.
 * @param {Marked[]} marked
 */
function wordsOf(marked) {
  const pieces = marked.filter(({ effect, text }) => effect !== "format" && text).slice(0, 6);
  return pieces.some(({ text }) => text?.trim()) && pieces.map(({ element, effect, text = "" }, i) => {
    const [before, last] = [element.previousSibling, pieces[i - 1]?.element];
    const gap = before?.previousSibling === last && Number(before?.textContent?.length) < 8 ? before?.textContent : " … ";
    return [last && before !== last && gap, h(effect === "add" ? "ins" : "del", {}, text.length > 22 && i < pieces.length - 1 ? `${text.slice(0, 20)}…` : text.slice(0, 60))];
  });
}

/**
 * @param {Comment[]} thread The comment, and then its replies.
 * @param {(author: string) => string} colourOf
 */
export function commentCard(thread, colourOf) {
  return h("div", { class: `note thread ${colourOf(thread[0].author)}`, role: "group", "aria-label": `Comment by ${thread[0].author}` },
    thread.map((comment) => h("p", colourOf(comment.author),
      byline(comment, `${comment.parent ? " replied" : " commented"}${comment.resolved ? " (resolved)" : ""}: `),
      h("span", "said", comment.text))),
    h("small", "withdrawal", "Left out with the change that you rejected."));
}

/**
 * @param {{author: string, date?: string}} by
 * @param {string} rest
 */
function byline({ author, date }, rest) {
  return h("span", { class: "byline", title: date && when(date) }, h("strong", {}, author || "Unknown author"), rest);
}
