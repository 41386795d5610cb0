// By mouse, on a server that wants a token and has no model: the samples, comparisons and the vault.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inspect, inspectBothWidths, journey, press, save, see } from "./journey.js";

/** @import { Page } from "./journey.js" */

await journey(async (page, { token, hostile }) => {
  await page.goto("/");
  for (const attempt of ["wrong", token]) {
    await page.getByLabel(/^Token/).fill(attempt);
    await page.keyboard.press("Enter");
    if (attempt === token) break;
    await see(page, "did not accept that token");
    await inspect(page, "token");
  }
  await see(page, "No model is set up yet");
  await inspectBothWidths(page, "home");
  await press(page, "Jobs", "link");
  await see(page, "No jobs yet");
  await inspect(page, "jobs-empty");
  await page.goto("/#/documents/jobs/nothing");
  await see(page, 'there is no job "nothing"');
  await inspect(page, "no-such-page");

  await press(page, "Docket", "link");
  await press(page, "Redline the sample contract");
  await see(page, "0 of 5 changes decided");
  await compare(page, hostile);
  await untracked(page);
  await vault(page, hostile);
});

/**
 * @param {Page} page
 * @param {string} hostile
 */
async function compare(page, hostile) {
  await page.goto("/#/documents/compare");
  await page.getByLabel("Earlier version").setInputFiles("before.docx");
  const later = page.getByLabel(/^Later version/);
  await later.setInputFiles({ name: "notes.docx", mimeType: "text/plain", buffer: Buffer.from("not a Word file") });
  await press(page, "Compare");
  await see(page.getByRole("alert"), "notes.docx");
  await inspectBothWidths(page, "compare");
  await later.setInputFiles({ name: `${hostile}.docx`, mimeType: "application/zip", buffer: readFileSync("after.docx") });
  await page.getByLabel("Name on the changes").fill(hostile);
  await press(page, "Compare");

  await page.getByRole("heading", { name: `${hostile} against before.docx` }).waitFor();
  await see(page.locator("td"), hostile);
  await inspect(page, "compared");
  for (const key of "jar") await page.keyboard.press(key);
  await see(page, "2 of 2 changes decided");
  await save(page, "compared.docx", () => press(page, "Download redline"));
}

/** @param {Page} page */
async function untracked(page) {
  await page.goto("/#/documents/compare");
  await page.getByLabel("Earlier version").setInputFiles("before.docx");
  await page.getByLabel(/^Later version/).setInputFiles("returned.docx");
  await page.getByLabel("without tracking it").check();
  await press(page, "Compare");
  await see(page, "What returned.docx changes in before.docx without tracking it.");
  const listed = page.getByRole("group", { name: "List of changes" }).getByRole("button");
  assert.deepEqual(await listed.allInnerTexts(), ["one monthtwo months"]);
  await listed.click();
  await page.locator(".note.current").waitFor();
  await inspectBothWidths(page, "untracked");
}

/**
 * @param {Page} page
 * @param {string} hostile
 */
async function vault(page, hostile) {
  await page.goto("/#/documents/vault");
  await see(page, "The vault is empty");
  await inspect(page, "vault-empty");
  await page.getByLabel(/^Files/).setInputFiles({ name: `${hostile}.txt`, mimeType: "text/plain", buffer: Buffer.from(`We cap liability at twelve months of fees. ${hostile}`) });
  await press(page, "Add");
  await see(page, "characters");
  await page.getByLabel("Words to look for").fill("liability");
  await page.keyboard.press("Enter");
  await see(page.locator("blockquote"), `twelve months of fees. ${hostile}`);
  await inspectBothWidths(page, "vault");
  await press(page, "Remove");
  await press(page.getByRole("dialog"), "Remove");
  await see(page, "The vault is empty");
}
