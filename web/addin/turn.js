// One request: send the document, follow the job, make its edits and say what became of them.

import { followJob, get, getBlob, post, upload, url } from "../shared/api.js";
import { failure, fill, h } from "../shared/dom.js";
import { prose } from "../shared/prose.js";
import { applyPlans } from "./apply.js";
import { openInWord, readDocument } from "./document.js";
import { outcomesView } from "./outcomes.js";

/**
 * @typedef {import("../shared/api.js").StoredFile} StoredFile
 * @typedef {object} Edited the part of an edit job's result that is about our document
 * @property {StoredFile} [original]
 * @property {StoredFile} [output]
 * @property {string} [error]
 * @property {string} [unfinished]
 * @property {string[]} [warnings]
 * @property {{kind: string, before: string, reason?: string, changes?: string[]}[] | null} edits
 * @property {{rule: string, status: string, note?: string}[]} [rules]
 */

/**
 * Word puts the signed-in person's name on every change. This one is only in the
 * server's redline, where it keeps the new changes apart from any earlier ones.
 */
const AUTHOR = "Docket for Word";

const storageKey = () => `docket.addin.${Office.context.document.url ?? ""}`;

/**
 * The request whose edits had not been made when the pane was last closed.
 * @returns {{job: string, text: string} | null}
 */
export function unfinishedTurn() {
  try {
    return JSON.parse(localStorage.getItem(storageKey()) ?? "null");
  } catch {
    return null; // a browser may deny a framed page its storage
  }
}

/** @param {{job: string, text: string} | null} turn */
function remember(turn) {
  try {
    if (turn) localStorage.setItem(storageKey(), JSON.stringify(turn));
    else localStorage.removeItem(storageKey());
  } catch {
    // The job is still listed in the workspace.
  }
}

export class Turn {
  /**
   * @param {string} text
   * @param {string} [selection]
   * @param {File[]} [files]
   */
  constructor(text, selection = "", files = []) {
    this.status = h("span", { role: "status" }, "Reading the document…");
    this.stop = h("button", { class: "small", type: "button", hidden: true }, "Stop");
    this.working = h("div", "working row", h("span", "spinner"), this.status, this.stop);
    this.reply = h("div", { class: "stack", "aria-live": "polite" });
    const request = h("div", "request", text, selection && h("small", {}, `On “${selection.slice(0, 200)}”`), files.map((file) => h("small", {}, file.name)));
    this.element = h("section", "turn stack", request, this.reply, this.working);
  }

  /**
   * @param {import("./composer.js").Request} request
   * @param {string} earlier the job to follow up, or ""
   */
  send({ text, selection, cursor, files }, earlier) {
    return this.attempt(async () => {
      const [sent, ...attached] = await upload([await readDocument(), ...files]);
      const playbook = attached[await playbookAmong(files)];
      const where = text && cursor.trim() && `\n\n(Nothing is selected. The cursor is in the paragraph that starts: ${JSON.stringify(cursor.slice(0, 160))})`;
      const job = await post("/api/v1/edits", {
        documents: [sent], request: text + where, selection, playbook, sources: attached.filter((file) => file !== playbook), author: AUTHOR, continue: earlier,
      });
      remember({ job: job.id, text });
      await this.apply(await this.follow(job.id));
      return job.id;
    });
  }

  /**
   * Picks up a job that outlived the pane. Its edits wait for a click, since
   * nobody expects a document to change when a pane opens.
   * @param {string} job
   */
  resume(job) {
    return this.attempt(async () => {
      const edited = await this.follow(job);
      const offer = h("div", "row", h("button", { class: "primary", type: "button", onclick: () => {
        offer.remove();
        void this.attempt(() => this.apply(edited).then(() => job));
      } }, "Make these edits"), h("button", { type: "button", onclick: () => { offer.remove(); remember(null); } }, "Discard"));
      if (edited.output) this.reply.append(offer);
      else remember(null);
      return job;
    });
  }

  /** @param {() => Promise<string>} work */
  async attempt(work) {
    this.working.hidden = false;
    try {
      return await work();
    } catch (error) {
      remember(null);
      this.reply.append(failure(error));
      return "";
    } finally {
      this.working.hidden = true;
    }
  }

  /**
   * Waits for the job and shows its answer.
   * @param {string} id
   * @returns {Promise<Edited>}
   */
  async follow(id) {
    this.stop.hidden = false;
    this.stop.onclick = () => post(url`/api/v1/jobs/${id}/cancel`).catch((error) => this.reply.append(failure(error)));
    const job = await followJob(id, ({ progress }) => fill(this.status, progress.retrying ? `Trying again: ${progress.retrying}` : "Working…"), {
      onOutage: () => fill(this.status, "Waiting for the server. The job is safe."),
    });
    this.stop.hidden = true;
    if (job.state !== "done") throw new Error(`${job.state === "cancelled" ? "Stopped" : (job.error ?? job.state).replace(/\.$/, "")}. The document is unchanged.`);
    /** @type {{answer?: string, warnings?: string[], documents: Edited[]}} */
    const result = await get(url`/api/v1/jobs/${id}/result`);
    const [edited] = result.documents;
    if (edited.error) throw new Error(edited.error);
    const warnings = [edited.unfinished, ...(result.warnings ?? []), ...(edited.warnings ?? [])].filter(Boolean);
    fill(this.reply, result.answer && prose(result.answer), warnings.map((warning) => h("p", "notice warn", warning)), rulesView(edited));
    if (!edited.output && !result.answer) this.reply.append(h("p", "quiet", "Nothing needed changing."));
    return edited;
  }

  /** @param {Edited} edited */
  async apply({ original, output, edits }) {
    if (!output) return remember(null);
    const decided = (/** @type {string} */ kind) => (edits ?? []).flatMap((edit) => (edit.kind === kind && edit.changes) || []);
    /** @type {import("./plan.js").Plan[]} */
    const plans = await post("/api/v1/addin/plans", { original, output, accepted: decided("accept_change"), rejected: decided("reject_change") });
    const total = plans.flatMap((plan) => plan.edits).length;
    remember(null); // making an insertion twice would be worse than missing one
    const outcomes = await applyPlans(plans, (done) => fill(this.status, `Making edit ${done} of ${total}…`));
    const reasons = new Map((edits ?? []).filter(({ reason }) => reason).map(({ before, reason }) => [before, reason]));
    const openRedline = () => getBlob(url`/api/v1/files/${output.ref}`).then(openInWord).catch((error) => this.reply.append(failure(error)));
    this.reply.append(outcomesView(outcomes, plans.flatMap((plan) => plan.manual), reasons, openRedline));
  }
}

/**
 * The place of the first attachment that is a playbook, or -1. Other YAML, such as a pricing, is a source.
 * @param {File[]} files
 */
async function playbookAmong(files) {
  const texts = await Promise.all(files.map((file) => (/\.ya?ml$/i.test(file.name) ? file.text() : "")));
  return texts.findIndex((text) => /^\W*rules\W*:/m.test(text.replaceAll("\0", "")));
}

/** @param {Edited} edited */
function rulesView({ rules = [] }) {
  return rules.length > 0 && h("details", {}, h("summary", {}, "Playbook report"),
    h("ul", "edits stack", rules.map(({ rule, status, note }) =>
      h("li", "stack", h("div", "row spread", h("b", {}, rule), h("span", "badge", status.replaceAll("_", " "))), note && h("small", {}, note)))));
}
