// A sweep from its form to a marked verdict, and the report on a larger one.

import assert from "node:assert/strict";
import { inspect, inspectBothWidths, journey, press, reached, save, see } from "./journey.js";

/** @import { Page } from "./journey.js" */

await journey(async (page, hostile) => {
  await sweep(page);
  await mark(page, hostile);
  await browse(page);
});

/** @param {Page} page */
async function sweep(page) {
  await page.goto("/#/benchmark");
  await see(page, "3 runs of 3 tasks");
  await page.getByLabel(/^Tasks/).selectOption("benchmark");
  await page.getByLabel(/^Models/).fill("first, second");
  await page.getByText("More options").click();
  await page.getByLabel("Results folder").fill("pilot");
  await see(page, "4 runs of 2 tasks");
  await inspectBothWidths(page, "sweep-form");
  await press(page, "Start the sweep");

  await see(page.locator(".activity"), "Run 4");
  await inspect(page, "sweep-working");
  await press(page, "Cancel");
  await page.getByRole("heading", { name: "Cancelled" }).waitFor();
  await inspect(page, "sweep-cancelled");
  await press(page, "Resume");
  await page.getByRole("heading", { name: "Working" }).waitFor();
  reached("cancelled and resumed");
  await page.getByRole("region", { name: "Job" }).waitFor({ state: "detached" });
  await see(page.getByRole("group", { name: "Leaderboard" }).getByRole("row", { name: /second/ }), "50.0%");
}

/**
 * @param {Page} page
 * @param {string} hostile
 */
async function mark(page, hostile) {
  await press(page, "real-estate/lease", "link");
  const criterion = (/** @type {string} */ name) => page.getByRole("listitem", { name });
  await see(criterion("C-1"), `The memo gives the rent. ${hostile}`);
  await see(page.getByRole("tabpanel"), `The rent is 900. ${hostile}`);
  await press(criterion("C-1"), "Verdict is wrong");
  await criterion("C-1").getByLabel("Note").fill("It gives no period.");
  await press(criterion("C-2"), "Agree");
  await press(criterion("C-3"), "Criterion is wrong");
  for (const id of ["C-1", "C-2", "C-3"]) await see(criterion(id), "Saved");
  await page.reload();
  assert.equal(await criterion("C-1").getByLabel("Note").inputValue(), "It gives no period.");
  await inspectBothWidths(page, "run");
  assert.equal(await save(page, "memo.md", () => press(page, "Download")), "memo.md");
  await page.getByRole("tab", { name: "Deliverables" }).press("ArrowRight");
  await page.locator("summary", { hasText: "write" }).press("Enter");
  await see(page.getByRole("tabpanel").locator("pre"), "file_path");
  await inspect(page, "transcript");

  await press(page, "← All results", "link");
  await see(page.getByRole("group", { name: "Judges" }), "1 of 2 checked");
  await see(page.getByRole("group", { name: "Criteria marked as wrong" }), "C-3");
}

/** @param {Page} page */
async function browse(page) {
  await press(page, "Benchmark", "link");
  await press(page, "earlier", "link");
  await see(page, "120 runs");
  await inspectBothWidths(page, "results");
  const rows = page.getByRole("group", { name: "Runs" }).locator("tbody tr");
  assert.equal(await rows.count(), 100);
  await rows.last().scrollIntoViewIfNeeded();
  await rows.nth(119).waitFor();
  await page.getByRole("group", { name: "Models by area" }).getByRole("button").first().press("Enter");
  await see(page, /^2 runs$/);
  await inspect(page, "results-filtered");
}
