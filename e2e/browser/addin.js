// A person uses the task pane: asks, edits, types while it works, stops a job,
// and comes back to one. It writes edited.docx, the document after the first edit.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { inspect, journey } from "./journey.js";
import { standInForWord } from "./wordhost/route.js";

const file = await readFile("agreement.docx", "base64");

await journey(async (page) => {
  const box = page.getByRole("textbox", { name: "Request" });
  const turn = page.locator(".turn").last();
  /** @param {string} request */
  async function ask(request) {
    await page.locator("button.primary:enabled", { hasText: "Send" }).waitFor();
    await box.fill(request);
    await box.press("Enter");
    await turn.getByText(request).first().waitFor();
  }
  /** The scripted model holds some replies until a file of that name appears. @param {string} name */
  const release = (name) => writeFile(name, "");
  /** @param {"PC" | "iOS" | "OfficeOnline"} platform @param {number} [version] */
  async function open(platform, version) {
    await standInForWord(page, { file, platform, version, name: "<img src=x> Agreement.docx" });
    await page.goto("/addin/");
  }

  await open("iOS");
  await page.getByRole("heading", { name: "Ask, edit or draft" }).waitFor();
  await inspect(page, "addin-empty");

  await page.evaluate(`word.select("thirty (30) days")`);
  await page.getByText("Selected: “thirty (30) days”").waitFor();
  await ask("What does this mean?");
  await turn.getByText("<img src=x onerror=alert(1)>").waitFor();
  await inspect(page, "addin-answer");

  await ask("Revise it for the customer.");
  await turn.getByText(/edits made, with tracking on/).waitFor();
  await inspect(page, "addin-edited");
  await writeFile("edited.docx", await page.evaluate("word.save()"), "base64");
  assert.equal(await page.evaluate("word.openFiles"), 0);
  assert.equal(await page.locator("main img").count(), 0);

  await ask("Never mind.");
  await turn.getByRole("button", { name: "Stop" }).press("Enter");
  await turn.getByText("Stopped. The document is unchanged.").waitFor();
  await ask("Fail, please.");
  await turn.getByRole("alert").getByText(/The document is unchanged/).waitFor();
  await inspect(page, "addin-failed");
  assert.equal(await box.inputValue(), "Fail, please.");

  await open("OfficeOnline");
  await ask("Slowly change the law and the term.");
  await turn.getByRole("button", { name: "Stop" }).waitFor();
  await inspect(page, "addin-working");
  await open("OfficeOnline");
  await turn.getByRole("button", { name: "Stop" }).waitFor();
  await page.evaluate(`word.type("Ohio", "Iowa")`);
  await release("go-on");
  await turn.getByRole("button", { name: "Make these edits" }).press("Enter");
  await turn.getByText("1 edit could not be made").waitFor();
  await turn.getByText("1 edit made").waitFor();
  await inspect(page, "addin-stale");
  await turn.getByRole("button", { name: "Open the whole redline" }).press("Enter");
  await page.waitForFunction(() => /** @type {any} */ (window).word.opened.length === 1);
  await writeFile("stale.docx", await page.evaluate("word.save()"), "base64");

  await open("PC", 3);
  await page.getByText("This version of Word cannot").waitFor();
}, { width: 340, height: 760 });
