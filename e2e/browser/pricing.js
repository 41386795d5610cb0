// A question about a pricing, and then the solver's form, tables, charts and findings.

import assert from "node:assert/strict";
import { inspect, inspectBothWidths, journey, press, see } from "./journey.js";

/** @import { Page } from "./journey.js" */

await journey(async (page, hostile) => {
  await ask(page);
  await explore(page);
  await compareAndValidate(page, hostile);
});

/** @param {Page} page */
async function ask(page) {
  await page.goto("/#/pricing");
  await page.getByLabel("Pricing files").setInputFiles("quillpad.yml");
  await page.getByLabel("Question").fill("What is the cheapest way to get single sign-on and 300 GB for 20 people?");
  await inspectBothWidths(page, "pricing-form");
  await press(page, "Ask");
  await see(page.getByRole("region", { name: "Answer" }), "for 280 USD a month. <b onclick=x>Cheapest.</b>");
  await see(page, "storage ≥ 300");
  await see(page.locator(".best"), "$280.00");
  await inspectBothWidths(page, "pricing-answer");
}

/** @param {Page} page */
async function explore(page) {
  await press(page, "Explore", "link");
  const best = page.locator(".best");
  await see(best, "FREE");
  await page.getByLabel("Seats", { exact: true }).fill("20");
  await page.getByLabel("singleSignOn").press("Space");
  await see(best, "$260.00");
  await page.getByLabel("storage", { exact: true }).fill("300");
  await see(best, "TEAM + 4 × extraStorage + securityPack");
  await page.getByRole("combobox", { name: /^Cost against/ }).selectOption("storage");
  await page.getByLabel("Up to").fill("2000");
  await page.locator("circle", { hasText: "2,000: BUSINESS + 20 × extraStorage, $460.00" }).waitFor();
  await inspectBothWidths(page, "solver");
  await page.getByRole("figure").scrollIntoViewIfNeeded();
  await inspect(page, "chart");

  await page.getByLabel("dataResidency").check();
  await best.getByText("$280.00").waitFor({ state: "detached" });
  await see(page.getByRole("row", { name: /ENTERPRISE/ }), "On request");
  await page.getByLabel(/^Budget/).fill("-1");
  await see(page.getByRole("alert"), "Budget in USD");
  await page.getByLabel(/^Budget/).fill("10");
  await page.locator(".live .notice.warn").waitFor();
  await inspect(page, "solver-nothing");

  await press(page, "Plans and features", "tab");
  await page.reload();
  const cells = page.getByRole("row", { name: /^storage/ }).getByRole("cell");
  await cells.first().waitFor();
  assert.deepEqual(await cells.allInnerTexts(), ["5", "100", "1,000", "Unlimited", "extraStorage: +50"]);
  await inspectBothWidths(page, "plans");
}

/**
 * @param {Page} page
 * @param {string} hostile
 */
async function compareAndValidate(page, hostile) {
  await press(page, "Docket", "link");
  await press(page, "Explore the sample pricings");
  await press(page, "Vendors", "tab");
  for (const vendor of ["Quillpad 2025", "Quillpad 2024"]) await see(page.getByRole("figure"), vendor);
  await see(page, "Relaybox 2025 is priced in EUR");
  await inspect(page, "vendors");

  await press(page, "Pricing", "link");
  await page.getByLabel("Pricing files").setInputFiles("faulty.yml");
  await press(page, "Explore without a model");
  await page.getByRole("heading", { name: hostile }).waitFor();
  await press(page, "Plans and features", "tab");
  await see(page.getByRole("row", { name: /^documents/ }), hostile);
  await press(page, "Validation", "tab");
  await see(page, "Not valid");
  await press(page, /^Line \d+/);
  await see(page.locator(".lines .error", { hasText: "versionHistroy: {value: true}" }).first(), /^Error/);
  await inspectBothWidths(page, "findings");
}
