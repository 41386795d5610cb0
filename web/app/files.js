import { get, post, upload } from "../shared/api.js";
import { failure, fill, h } from "../shared/dom.js";

/** @import { StoredFile } from "../shared/api.js" */

/**
 * A place to drop or choose files. Each is stored as soon as it is given.
 * @param {string} label
 * @param {{hint?: string, accept?: string, multiple?: boolean, slim?: boolean, samples?: string[]}} [options]
 */
export function filePicker(label, { hint, accept, multiple = false, slim = false, samples = [] } = {}) {
  /** @type {StoredFile[]} */
  let files = [];
  let storing = Promise.resolve();
  const [list, state] = [h("ul", "chips"), h("div")];

  /** @param {StoredFile[]} next */
  function set(next) {
    files = next;
    fill(list, files.map((file) => h("li", {}, h("span", {}, file.name),
      h("button", { type: "button", class: "plain small", "aria-label": `Remove ${file.name}`, onclick: () => remove(file) }, "×"))));
  }
  /** @param {StoredFile} file */
  function remove(file) {
    set(files.filter((other) => other !== file));
    input.focus();
  }
  /** @param {() => Promise<StoredFile[]>} store */
  function add(store) {
    storing = storing.then(async () => {
      fill(state, h("small", "row", h("span", "spinner"), "Uploading…"));
      const added = await store();
      const kept = files.filter((file) => !added.some(({ name, ref }) => name === file.name && ref === file.ref));
      fill(state);
      set(multiple ? [...kept, ...added] : added.slice(0, 1));
    }).catch((error) => fill(state, failure(error)));
  }
  /** @param {FileList | null | undefined} given */
  function take(given) {
    const chosen = [...(given ?? [])];
    if (chosen.length > 0) add(() => upload(chosen));
    input.value = "";
  }

  const input = h("input", { type: "file", class: "unseen", accept, multiple, onchange: () => take(input.files) });
  const zone = h("label", {
    class: slim ? "drop slim" : "drop",
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
    ondrop: (/** @type {DragEvent} */ event) => {
      zone.classList.remove("over");
      take(event.dataTransfer?.files);
    },
  }, input, h("strong", {}, label), h("small", {}, hint ?? (multiple ? "Drop files here, or choose them" : "Drop a file here, or choose one")));

  const offers = samples.map((path) =>
    h("button", { type: "button", class: "plain small", onclick: () => add(async () => [await storeSample(path)]) }, path.split("/").pop()));

  return {
    element: h("div", "picker stack", zone, offers.length > 0 && h("div", "row samples", h("small", {}, "Samples:"), offers), list, state),
    clear: () => set([]),
    /** The files, once those on their way have arrived. */
    files: () => storing.then(() => files),
  };
}

/**
 * The paths of the samples in a folder that end in an extension.
 * @param {string} folder
 * @param {string} extension
 */
export async function samplesIn(folder, extension) {
  /** @type {string[]} */
  const paths = await get("/api/v1/samples");
  return paths.filter((path) => path.startsWith(`${folder}/`) && path.endsWith(extension));
}

/**
 * @param {string} path
 * @returns {Promise<StoredFile>}
 */
export const storeSample = (path) => post(`/api/v1/samples/${path}`);
