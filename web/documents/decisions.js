import { toast } from "../app/controls.js";
import { post, url } from "../shared/api.js";

/** @import { StoredFile } from "../shared/api.js" */
/** @import { Decision, Review, Share } from "./types.js" */

/** The decisions of a review. Each shows at once and is saved in order, and one that cannot be saved is taken back. */
export class Decisions {
  #review;
  #saved;
  /** @type {Promise<unknown>} */
  #saving = Promise.resolve();
  /** @type {((changed: string[]) => void)[]} */
  #watchers = [];

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    this.#saved = { ...review.decisions };
  }

  /** @param {string} change */
  of(change) {
    return this.#review.decisions[change];
  }

  /** @param {(changed: string[]) => void} watcher Called now, and after each decision. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(Object.keys(this.#saved));
  }

  /**
   * @param {string[]} changes
   * @param {Decision} decision
   */
  make(changes, decision) {
    const decisions = Object.fromEntries(changes.map((change) => [change, decision]));
    this.#show(decisions);
    this.#saving = this.#saving.then(() => post(url`/api/v1/reviews/${this.#review.id}/decisions`, { decisions })).then(
      () => Object.assign(this.#saved, decisions),
      (error) => {
        this.#show(Object.fromEntries(changes.filter((change) => this.of(change) === decision).map((change) => [change, this.#saved[change]])));
        toast(`That decision was not saved. ${error.message}`);
      });
  }

  /** @param {Record<string, Decision>} decisions */
  #show(decisions) {
    Object.assign(this.#review.decisions, decisions);
    for (const watcher of this.#watchers) watcher(Object.keys(decisions));
  }

  undecided() {
    return Object.keys(this.#saved).filter((change) => !this.of(change));
  }

  /**
   * How the job's proposals stand, or those of one rule.
   * @param {string} [rule]
   * @returns {Share}
   */
  share(rule) {
    const made = Object.entries(this.#review.proposals ?? {}).filter(([, its]) => rule === undefined || its === rule).map(([change]) => this.of(change));
    return { proposed: made.length, accepted: made.filter((each) => each === "accepted").length, rejected: made.filter((each) => each === "rejected").length };
  }

  /**
   * The file that the decisions lead to, once all are saved.
   * @param {boolean} clean
   */
  async copy(clean) {
    await this.#saving;
    return copyOf(this.#review.id, clean);
  }
}

/** @type {(review: string, clean: boolean) => Promise<StoredFile>} */
export const copyOf = (review, clean) => post(url`/api/v1/reviews/${review}/copies`, { clean });
