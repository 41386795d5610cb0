// Opens each long screen, scrolls it 100 pixels a frame, and prints a row of figures for it.

import { journey, press, screenshot, see } from "../../e2e/browser/journey.js";

/** @import { Page } from "../../e2e/browser/journey.js" */

const frames = 600;

await journey(async (page, contract) => {
  await page.goto("/#/documents");
  await page.getByLabel("Word documents").setInputFiles(contract);
  await page.getByLabel("Playbook").setInputFiles("playbook.yaml");
  await press(page, "Start");
  const count = page.locator(".toolbar [role=status]");
  const changes = /of (.*) decided/.exec(await count.innerText())?.[1];

  console.log("| Screen | Opens in | Page's CPU to open | Page's CPU a frame | Its 95th percentile | Median frame | 95th percentile frame |\n|---|--:|--:|--:|--:|--:|--:|");
  await measure(page, `Redline of 221 pages, with ${changes}`, page.url(), () => count.waitFor());
  await screenshot(page, "long-redline");
  await measure(page, "Results of 1,250 tasks", "/#/benchmark/sweep", () => see(page, "1,250 runs"));
});

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} address
 * @param {() => Promise<void>} shown
 */
async function measure(page, name, address, shown) {
  await page.goto("/#/jobs");
  await page.locator(".jobs").waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () => 1000 * Number((await devtools.send("Performance.getMetrics")).metrics.find((metric) => metric.name === "ThreadTime")?.value);

  const [started, idle] = [performance.now(), await cpu()];
  await page.goto(address);
  await shown();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const [opening, opened] = [performance.now() - started, await cpu()];
  const times = await page.evaluate(scroll, frames);
  const perFrame = ((await cpu()) - opened) / frames;

  await page.goto("/#/jobs");
  await page.locator(".jobs").waitFor();
  await page.goto(address);
  await shown();
  const figures = [opening, opened - idle, perFrame, percentile(await cpuOfFrames(page), 95), percentile(times, 50), percentile(times, 95)];
  console.log(`| ${name} | ${figures.map((ms) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`).join(" | ")} |`);
}

/**
 * @param {number[]} values
 * @param {number} rank
 */
function percentile(values, rank) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length * rank) / 100)];
}

/**
 * The main thread's CPU from each frame to the next, which other load on the machine hardly moves.
 * It needs a trace, and that slows the frames, so it has a scroll of its own.
 * @param {Page} page
 */
async function cpuOfFrames(page) {
  const browser = /** @type {import("playwright-core").Browser} */ (page.context().browser());
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await page.evaluate(scroll, frames);
  /** @type {{traceEvents: {name: string, tts: number}[]}} tts is the thread's CPU so far, in microseconds. */
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const starts = traceEvents.filter(({ name }) => name === "FireAnimationFrame").map(({ tts }) => tts / 1000).sort((a, b) => a - b);
  return starts.slice(1).map((start, i) => start - starts[i]);
}

/**
 * Runs in the page, and returns how long each frame took.
 * @param {number} count
 */
async function scroll(count) {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < count; ) {
    scrollBy(0, 100);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}
