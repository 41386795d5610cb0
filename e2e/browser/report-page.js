// Reads the page that `lab report -o` wrote, with no server behind it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { inspect, journey } from "./journey.js";

await journey(async (page, { markup }) => {
  await page.setContent(await readFile("report.html", "utf8"));
  await inspect(page, "report-top");
  await page.getByRole("searchbox").fill("task-0007 second");
  const run = page.locator("details.run:visible");
  assert.equal(await run.count(), 1);
  await run.locator("summary").press("Enter");
  await run.locator(".criterion summary").first().press("Enter");
  await run.locator(".criterion").first().getByText(`judge-b: ${markup}`).waitFor();
  await run.locator(".document").getByText(markup).waitFor();
  assert.equal(await page.locator("img").count(), 0);
  await page.getByLabel("Only the criteria that did not pass").check();
  const missed = await run.locator(".criterion:has(.badge.fail)").count();
  assert.ok(missed > 0);
  assert.equal(await run.locator(".criterion:visible").count(), missed);
  await run.scrollIntoViewIfNeeded();
  await inspect(page, "report-run");
});
