// One run: its criteria and verdicts beside what the agent wrote and did.

import { button, empty, notices, page, tabs, toast } from "../app/controls.js";
import { scroller } from "../app/table.js";
import { download, get, post, url } from "../shared/api.js";
import { failure, fill, h } from "../shared/dom.js";
import { compact, dollars, number, plural, sentence } from "../shared/format.js";
import { prose } from "../shared/prose.js";
import { outcomeBadge } from "./runs.js";

/** @import { Criterion, Detail, Entry, Mark } from "./types.js" */

/** @type {import("../app/screen.js").Screen} */
export async function runScreen({ id, query, signal }) {
  /** @param {string} route */
  const path = (route) => url`/api/v1/lab/results/${id}/${route}?id=${query.get("id") ?? ""}`;
  /** @type {Detail} */
  const detail = await get(path("run"), signal);
  const { run, criteria, transcript, problems } = detail;
  const facts = [
    run.model, run.state === "graded" && `${number(run.passed)} of ${number(run.criteria)} criteria passed`,
    `${compact(run.usage.input_tokens + run.usage.output_tokens)} tokens`, run.usage.cost_usd !== null && dollars(run.usage.cost_usd),
    run.finish_reason && `ended: ${run.finish_reason.replaceAll("_", " ")}`,
  ];
  const screen = page(run.task, h("span", "row", outcomeBadge(run), facts.filter(Boolean).join(" · ")),
    notices([run.why, ...(problems ?? [])].flatMap((message) => message ?? [])),
    h("div", "columns",
      h("section", "card stack", h("h2", {}, "Criteria"),
        criteria?.length
          ? [h("p", "quiet", "Your marks are kept beside the judge’s verdicts, and change no score."),
            h("ol", "criteria", criteria.map((criterion) => criterionItem(criterion, (mark) => post(path("marks"), { criterion: criterion.id, ...mark }))))]
          : empty("This run has no verdicts yet.")),
      h("div", "card evidence", tabs({
        Deliverables: () => deliverables(detail, path("output")),
        Transcript: () => (transcript?.length ? scroller("Transcript", h("div", "stack", transcript.map(entryView))) : empty("This run has no transcript.")),
      }, query))));
  const back = [url`#/benchmark/${id}`, query.get("filters")].filter(Boolean).join("?");
  screen.firstElementChild?.prepend(h("a", { class: "aside", href: back }, "← All results"));
  return screen;
}

/**
 * @param {Criterion} criterion
 * @param {(mark: Mark) => Promise<unknown>} record
 */
function criterionItem({ id, title, match_criteria: test, verdicts, mark }, record) {
  /** @type {Record<string, string | undefined>} */
  const tones = { pass: "pass", fail: "fail" };
  return h("li", { class: "stack", "aria-label": id },
    h("h3", {}, h("span", "quiet", `${id} `), title),
    test && h("blockquote", {}, test),
    verdicts?.map(({ judge, verdict, reasoning }) => h("p", "verdict", h("span", `badge ${tones[verdict] ?? "warn"}`, sentence(verdict || "no verdict")), " ", h("small", {}, judge), " ", reasoning)),
    marker(new Set(verdicts?.map(({ verdict }) => verdict)), mark, record));
}

/**
 * The controls with which a person gives a verdict of their own.
 * @param {Set<string>} judged The judges' verdicts.
 * @param {Mark | null} earlier
 * @param {(mark: Mark) => Promise<unknown>} record
 */
function marker(judged, earlier, record) {
  /** @type {Mark} */
  let mark = { verdict: earlier?.verdict ?? "", faulty: earlier?.faulty ?? false, note: earlier?.note ?? "" };
  let saving = Promise.resolve();
  /** @param {() => Partial<Mark>} change Worked out when its turn comes. */
  function save(change) {
    fill(state);
    saving = saving.then(async () => {
      const next = { ...mark, ...change() };
      await record(next);
      mark = next;
      fill(state, "Saved");
    }).catch(toast).then(show);
  }
  const [only] = judged.size === 1 ? judged : [];
  const choices = only === "pass" || only === "fail"
    ? [[only, "Agree"], [only === "pass" ? "fail" : "pass", "Verdict is wrong"]]
    : [["pass", "Should pass"], ["fail", "Should fail"]];
  const verdicts = choices.map(([verdict, label]) => h("button", { class: "small", value: verdict, onclick: () => save(() => ({ verdict: mark.verdict === verdict ? "" : verdict })) }, label));
  const faulty = h("button", { class: "small", onclick: () => save(() => ({ faulty: !mark.faulty })) }, "Criterion is wrong");
  const note = h("input", { value: mark.note, placeholder: "Why?", "aria-label": "Note", onchange: () => save(() => ({ note: note.value })) });
  const state = h("small", { role: "status" });
  function show() {
    for (const each of verdicts) each.ariaPressed = String(each.value === mark.verdict);
    faulty.ariaPressed = String(mark.faulty);
    note.hidden = !mark.verdict && !mark.faulty && !mark.note;
  }
  show();
  return [h("div", "row marks", verdicts, faulty, state), note];
}

/**
 * @param {Detail} detail
 * @param {string} path
 */
function deliverables({ deliverables, more_files: more }, path) {
  if (!deliverables?.length) return empty("The agent wrote no file.");
  return scroller("Deliverables", h("div", "stack",
    deliverables.map(({ name, text, error }) => [
      h("div", "row spread", h("h3", {}, name), button("Download", () => download(path + url`&file=${name}`, name.split("/").pop() ?? name), "small")),
      error ? failure(error) : h("div", "deliverable", prose(name.endsWith(".docx") ? spaced(text) : text)),
    ]),
    more > 0 && h("small", {}, `${plural(more, "more file")} in the run’s folder`)));
}

/**
 * A Word file is read with a paragraph on each line, which Markdown would run together.
 * @param {string} text
 */
const spaced = (text) => text.replace(/\n(?!\|)/g, "\n\n");

/** @param {Entry} entry */
function entryView({ turn, role, text, tool_name: tool, arguments: given, result, result_preview: preview }) {
  if (role !== "tool") return h("div", "turn", h("small", {}, `Turn ${turn}`), text && prose(text));
  const body = h("div", "stack");
  const ontoggle = () => fill(body, h("pre", "command", given), h("pre", "command", result || preview));
  return h("details", { class: "call", ontoggle }, h("summary", {}, h("strong", {}, tool), " ", h("code", "quiet", given?.slice(0, 120))), body);
}
