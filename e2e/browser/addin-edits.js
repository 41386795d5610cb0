// Applies each case of cases.json in the stand-in host, and writes results.json.

import { readFile, writeFile } from "node:fs/promises";
import { journey } from "./journey.js";
import { standInForWord } from "./wordhost/route.js";

/** @type {{file: string}[]} */
const cases = JSON.parse(await readFile("cases.json", "utf8"));

/** Runs in the page. @param {string} json */
async function apply(json) {
  const page = /** @type {any} */ (window);
  const { plans, meanwhile, ...options } = JSON.parse(json);
  await page.openInWord(options);
  if (meanwhile) page.word.type(...meanwhile);
  const { applyPlans } = await import(`${location.origin}/addin/apply.js`);
  const outcomes = await applyPlans(plans);
  const missed = outcomes.filter((/** @type {any} */ o) => o.status !== "applied").map((/** @type {any} */ o) => `${o.status} ${o.edit.kind}: ${o.message}`);
  return { missed, tracking: page.word.host.changeTrackingMode, file: await page.word.save() };
}

await journey(async (page) => {
  await standInForWord(page, { file: cases[0].file });
  await page.goto("/addin/");
  await page.getByRole("heading", { name: "Ask, edit or draft" }).waitFor();
  const results = [];
  for (const each of cases) results.push(await page.evaluate(apply, JSON.stringify(each)));
  await writeFile("results.json", JSON.stringify(results));
});
