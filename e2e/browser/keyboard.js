// Works a page by keyboard alone. Every control is reached with Tab, and a journey
// fails if the focus is ever lost, cannot be seen, or passes a control by.

import assert from "node:assert/strict";
import { whileSettled } from "./settle.js";

/** @import { Locator, Page } from "playwright-core" */

/**
 * Presses Tab or Shift+Tab until a control has the focus.
 * @param {Locator} control
 */
export async function tabTo(control) {
  const page = control.page();
  await control.waitFor({ state: "attached" });
  await whileSettled(page, async () => {
    const target = await control.elementHandle();
    let focus = await page.evaluate(focusAgainst, target);
    assert.ok(!focus.lost, `the focus was lost before ${control}`);
    const { key } = focus;
    while (focus.key) {
      assert.equal(focus.key, key, `${key} passes ${control} by, and lands on ${focus.on}`);
      await page.keyboard.press(focus.key);
      focus = await page.evaluate(focusAgainst, target);
      assert.ok(focus.seen, `on the way to ${control}, the focus cannot be seen on ${focus.on}`);
    }
  });
}

/**
 * Runs in the page. Says where the focus is, and which key leads from there to a target.
 * @param {Element | null} target
 */
function focusAgainst(target) {
  const focused = /** @type {Element} */ (document.activeElement);
  // A file input is drawn by the label around it.
  const drawn = focused.closest(".drop") ?? focused;
  const { outlineStyle, outlineWidth } = getComputedStyle(drawn);
  const [box] = drawn.getClientRects();
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  const uncovered = drawn.contains(document.elementFromPoint(box.left + Math.min(box.width / 2, 20), (top + bottom) / 2));
  const follows = focused.compareDocumentPosition(/** @type {Element} */ (target)) & Node.DOCUMENT_POSITION_FOLLOWING;
  return {
    key: focused === target ? "" : follows ? "Tab" : "Shift+Tab",
    on: focused.outerHTML.slice(0, 200), // eslint-disable-line no-restricted-properties -- it is only read
    lost: focused === document.body,
    seen: uncovered && outlineStyle !== "none" && outlineWidth !== "0px",
  };
}

/**
 * Reaches a control, and presses a key on it.
 * @param {Locator} control
 * @param {string} [key]
 */
export async function hit(control, key = "Enter") {
  await tabTo(control);
  await control.page().keyboard.press(key);
}

/**
 * Presses the first button or link of a name.
 * @param {Page | Locator} within
 * @param {string | RegExp} name
 * @param {"button" | "link"} [role]
 */
export const press = (within, name, role = "button") => hit(within.getByRole(role, { name, exact: true }).first());

/**
 * Moves along a row of tabs with the arrow key.
 * @param {Page} page
 * @param {string} name
 */
export async function openTab(page, name) {
  const selected = page.getByRole("tab", { selected: true });
  await tabTo(selected);
  for (let left = await page.getByRole("tab").count(); (await selected.innerText()) !== name; left--) {
    assert.ok(left > 0, `there is no tab ${name}`);
    await page.keyboard.press("ArrowRight");
  }
}

/**
 * Types over what a field holds.
 * @param {Locator} field
 * @param {string} text
 */
export async function type(field, text) {
  await hit(field, "ControlOrMeta+A");
  const { keyboard } = field.page();
  await (text ? keyboard.insertText(text) : keyboard.press("Delete"));
}

/**
 * Picks an option of a list with the arrow key.
 * @param {Locator} list
 * @param {string} value
 */
export async function choose(list, value) {
  await hit(list, "Home");
  for (let left = await list.locator("option").count(); (await list.inputValue()) !== value; left--) {
    assert.ok(left > 0, `there is no option ${value}`);
    await list.page().keyboard.press("ArrowDown");
  }
}

/**
 * Opens a picker's dialog, and chooses a file in it.
 * @param {Locator} picker
 * @param {string} path
 */
export async function chooseFile(picker, path) {
  const [dialog] = await Promise.all([picker.page().waitForEvent("filechooser"), hit(picker, "Space")]);
  await dialog.setFiles(path);
}

/**
 * Checks that the focus has come to rest on something.
 * @param {Locator} element
 */
export async function expectFocus(element) {
  await element.waitFor();
  const focus = await whileSettled(element.page(), () => element.evaluate(focusAgainst));
  assert.equal(focus.key, "", `the focus should be on ${element}, and is on ${focus.on}`);
}
