// The report reads without this script. It adds the filter, and unpacks the
// runs of a large report as they are opened.

/** @param {HTMLElement} body a run's body, whose data-packed is gzipped HTML */
async function unpack(body) {
  const base64 = (body.dataset.packed ?? "").replaceAll("-", "+").replaceAll("_", "/");
  delete body.dataset.packed;
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  // The HTML came from the same escaping template as the rest of the page.
  const parsed = new DOMParser().parseFromString(await new Response(inflated).text(), "text/html");
  body.replaceChildren(...parsed.body.childNodes);
}

const runs = [...document.querySelectorAll("details.run")].filter((run) => run instanceof HTMLDetailsElement);
for (const run of runs) {
  run.addEventListener("toggle", () => {
    const body = run.querySelector("[data-packed]");
    if (body instanceof HTMLElement) void unpack(body);
  });
}

const filter = document.querySelector("#filter");
if (filter instanceof HTMLInputElement) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const run of runs) {
      const summary = run.firstElementChild?.textContent?.toLowerCase() ?? "";
      run.hidden = !words.every((word) => summary.includes(word));
    }
  });
}
