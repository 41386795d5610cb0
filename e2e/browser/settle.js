// Lets a journey see the same page on a fast machine and on a slow one.

/** @import { BrowserContext, Page } from "playwright-core" */

/**
 * Has every page of a context keep count of its unfinished work.
 * @param {BrowserContext} context
 */
export const watchWork = (context) => context.addInitScript(countWork);

/**
 * Waits until the page has no request in flight, no debounce pending and no
 * animation running, and keeps it so while `look` runs: polls and a job's events wait.
 * @template Result
 * @param {Page} page
 * @param {() => Promise<Result>} look
 */
export async function whileSettled(page, look) {
  await page.waitForFunction(() => /** @type {any} */ (window).holdIfSettled());
  try {
    return await look();
  } finally {
    await page.evaluate("letGo()");
  }
}

/** @param {Page} page */
export const settled = (page) => whileSettled(page, async () => {});

/** Runs in the page, before any script of its own. */
function countWork() {
  /** A timer that is longer than this is a poll, which never ends. */
  const longestDebounce = 500;
  const { fetch, setTimeout, clearTimeout } = window;
  const unfinished = new Set();
  let [held, letGo] = [Promise.resolve(), () => {}];
  let quietFrames = 0;

  /**
   * @template Result
   * @param {Promise<Result>} work
   */
  function count(work) {
    unfinished.add(work);
    quietFrames = 0;
    return work.finally(() => unfinished.delete(work));
  }
  window.fetch = (...request) => held.then(() => count(fetch(...request)));
  for (const name of /** @type {const} */ (["json", "blob"])) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      return count(read.call(this));
    };
  }
  const readChunk = ReadableStreamDefaultReader.prototype.read;
  ReadableStreamDefaultReader.prototype.read = function () {
    return readChunk.call(this).finally(() => held);
  };

  Object.assign(window, {
    /** @type {(run: () => void, delay?: number) => unknown} */
    setTimeout(run, delay = 0) {
      const timer = setTimeout(() => {
        unfinished.delete(timer);
        run();
      }, delay);
      if (delay <= longestDebounce) unfinished.add(timer);
      return timer;
    },
    /** @param {number} timer */
    clearTimeout(timer) {
      unfinished.delete(timer);
      clearTimeout(timer);
    },
    /** Asked once a frame. Observers of size and of scrolling report a frame late, so one quiet frame is not enough. */
    holdIfSettled() {
      const moving = document.getAnimations().some(({ playState }) => playState === "running");
      quietFrames = moving || unfinished.size > 0 ? 0 : quietFrames + 1;
      if (quietFrames < 3) return false;
      quietFrames = 0;
      held = new Promise((resolve) => (letGo = resolve));
      return true;
    },
    letGo: () => letGo(),
  });
}
