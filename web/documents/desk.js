// The review screen: the redline with its margin, a toolbar, and a side panel that the caller fills.

import { button, confirmFirst, saveFile } from "../app/controls.js";
import { fill, h } from "../shared/dom.js";
import { number, plural } from "../shared/format.js";
import { Decisions } from "./decisions.js";
import { changeCard, commentCard } from "./notes.js";
import { Paper, sheet } from "./paper.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Comment, Decision, Review } from "./types.js" */

/** As many as documents.css has. */
const colours = 8;

/**
 * @param {Review} review
 * @param {AbortSignal} signal
 */
export function reviewDesk(review, signal) {
  const { changes, comments } = review.document;
  const authors = [...new Set([...changes, ...comments].map(({ author }) => author))];
  authors.sort((a, b) => Number(b === review.author) - Number(a === review.author));
  /** @param {string} author */
  const colourOf = (author) => `author-${authors.indexOf(author) % colours}`;
  const colourOfChange = new Map(changes.map(({ id, author }) => [id, colourOf(author)]));

  const decisions = new Decisions(review);
  const paper = new Paper(review.document, (change) => String(colourOfChange.get(change)));
  const cards = new Map(changes.map((change) => [change.id,
    changeCard(change, paper.marked.get(change.id) ?? [], colourOf(change.author), (decision) => decisions.make([change.id], decision))]));
  const threads = new Map(comments.map((comment) => [comment.id, { comment, element: commentCard(threadOf(comment, comments), colourOf) }]));
  const text = sheet(paper.passages, (passage) =>
    [...passage.changes.map((id) => cards.get(id)), ...passage.comments.map((id) => threads.get(id))].flatMap((card) => card?.element ?? []));

  decisions.watch((changed) => {
    for (const id of changed) cards.get(id)?.show(decisions.of(id));
    for (const id of review.own_comments ?? []) {
      const thread = threads.get(id);
      const explained = thread?.comment.changes?.filter((change) => review.proposals?.[change] !== undefined) ?? [];
      thread?.element.classList.toggle("withdrawn", explained.length > 0 && explained.every((change) => decisions.of(change) === "rejected"));
    }
  });
  const cursor = newCursor(paper, cards, decisions);
  cursor.listen(text, signal);

  return {
    decisions,
    text,
    /** @param {string} id A paragraph's. */
    showParagraph(id) {
      const paragraph = paper.paragraphs.get(id);
      paragraph?.scrollIntoView({ block: "center" });
      paragraph?.animate({ backgroundColor: ["#fbf2dc", "transparent"] }, 2000);
    },
    /** @param {Child[]} side */
    frame: (...side) => h("div", "desk",
      toolbar(review, decisions, cursor.step),
      h("aside", { class: "side", "aria-label": "About this redline", tabindex: 0 }, side, legend(authors, colourOf, changes.length > 0)),
      text),
  };
}

/**
 * @param {Comment} first
 * @param {Comment[]} comments
 * @returns {Comment[]}
 */
function threadOf(first, comments) {
  return first.parent ? [first] : comments.reduce((thread, next) => (thread.some(({ id }) => id === next.parent) ? [...thread, next] : thread), [first]);
}

/**
 * The change in hand, which the keys act on.
 * @param {Paper} paper
 * @param {Map<string, {element: HTMLElement}>} cards
 * @param {Decisions} decisions
 */
function newCursor(paper, cards, decisions) {
  const order = paper.passages.flatMap((passage) => passage.changes);
  let at = -1;

  /** @param {number} index */
  function point(index) {
    if (index !== at) cards.get(order[at])?.element.style.removeProperty("translate");
    for (const [id, on] of /** @type {const} */ ([[order[at], false], [order[index], true]])) {
      for (const each of [cards.get(id), ...(paper.marked.get(id) ?? [])]) each?.element.classList.toggle("current", on);
    }
    at = index;
  }
  /**
   * Focuses a change's card. The notes of a table's row stand at its top, and a row can
   * run for pages, so a card that is far above its words comes down to them.
   * @param {string} id
   */
  function reach(id) {
    const card = cards.get(id)?.element;
    if (!card) return undefined;
    card.style.removeProperty("translate");
    const words = paper.marked.get(id)?.find(({ element }) => element.dataset.outcome !== "gone")?.element;
    const below = words ? words.getBoundingClientRect().top - card.getBoundingClientRect().top : 0;
    if (below > innerHeight / 4) card.style.setProperty("translate", `0 ${below}px`);
    card.focus({ preventScroll: true });
    return card;
  }
  /** @param {number} by */
  function step(by) {
    reach(order[Math.min(Math.max(at + by, 0), order.length - 1)])?.scrollIntoView({ block: "center" });
  }
  /** @param {Decision} decision */
  function decide(decision) {
    if (at < 0) return step(1);
    decisions.make([order[at]], decision);
    if (decision) step(1);
  }
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = { j: () => step(1), k: () => step(-1), a: () => decide("accepted"), r: () => decide("rejected"), u: () => decide("") };

  /**
   * @param {HTMLElement} text
   * @param {AbortSignal} signal
   */
  function listen(text, signal) {
    /** @type {(event: Event, name: string) => string} */
    const around = (event, name) => /** @type {Element} */ (event.target).closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? "";
    text.addEventListener("focusin", (event) => around(event, "note") && point(order.indexOf(around(event, "note"))));
    text.addEventListener("click", (event) => getSelection()?.isCollapsed && reach(around(event, "change"))?.scrollIntoView({ block: "nearest" }));
    addEventListener("keydown", (event) => {
      const typing = /** @type {Element} */ (event.target).closest("input, textarea, select, dialog");
      if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
    }, { signal });
  }
  return { step, listen };
}

/**
 * @param {Review} review
 * @param {Decisions} decisions
 * @param {(by: number) => void} step
 */
function toolbar(review, decisions, step) {
  const total = review.document.changes.length;
  const count = h("span", { class: "quiet", role: "status" });
  const rest = [button("Accept the rest", () => decideRest("accepted", "Accept"), "plain"), button("Reject the rest", () => decideRest("rejected", "Reject"), "plain")];
  decisions.watch(() => {
    const open = decisions.undecided().length;
    fill(count, total === 0 ? "No tracked changes" : `${number(total - open)} of ${plural(total, "change")} decided`);
    for (const each of rest) each.hidden = open === 0;
  });

  /** @type {(decision: Decision, verb: string) => void} */
  function decideRest(decision, verb) {
    confirmFirst(`${verb} the ${plural(decisions.undecided().length, "undecided change")}?`, verb, () => decisions.make(decisions.undecided(), decision));
  }
  /** @param {boolean} clean */
  const save = async (clean) => saveFile(await decisions.copy(clean));
  function saveClean() {
    const open = decisions.undecided().length;
    if (open === 0) return save(true);
    return confirmFirst("Some changes are undecided", "Download", () => save(true),
      h("p", {}, `The clean copy takes ${plural(open, "undecided change")} as accepted, whoever made them, and has no comments.`));
  }
  return h("div", "toolbar",
    h("h1", { title: review.file.name }, review.file.name), count,
    h("div", "row",
      total > 0 && [rest, button("Previous", () => step(-1)), button("Next", () => step(1))],
      button("Clean copy", saveClean),
      button(total > 0 ? "Download redline" : "Download", () => save(false), "primary")));
}

/**
 * @param {string[]} authors
 * @param {(author: string) => string} colourOf
 * @param {boolean} hasChanges
 */
function legend(authors, colourOf, hasChanges) {
  const keys = [["J", "next"], ["K", "previous"], ["A", "accept"], ["R", "reject"], ["U", "undo"]];
  return authors.length > 0 && h("section", "stack legend",
    h("h2", {}, "Authors"),
    h("ul", "row", authors.map((author) => h("li", colourOf(author), author || "Unknown author"))),
    hasChanges && h("p", "row keys", keys.map(([key, does]) => h("small", {}, h("kbd", {}, key), does))));
}
