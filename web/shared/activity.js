import { h } from "./dom.js";
import { tokens } from "./format.js";

/** @import { Progress } from "./api.js" */

/** A sweep may have hundreds of agents at work. */
const mostShown = 12;

/**
 * The agents that are at work on a job, each with what it is doing and its own sub-agents.
 * @param {Progress} progress
 * @param {(name: string) => string} [nameOf] Workflow history holds no text of the user's, so it has names such as "rule-3".
 * @returns {HTMLElement | false}
 */
export function activity({ children = [] }, nameOf = String) {
  return children.length > 0 && h("ul", "activity",
    children.slice(0, mostShown).map(({ name, progress }) => h("li", {},
      h("div", {},
        h("span", "spinner"),
        h("strong", {}, nameOf(name)),
        h("span", "quiet", progress?.retrying ?? progress?.phase?.replaceAll("_", " ")),
        !!progress?.usage.calls && h("small", {}, `${tokens(progress.usage)} tokens`)),
      progress && activity(progress, nameOf))),
    children.length > mostShown && h("li", "quiet", `and ${children.length - mostShown} more`));
}
