// Keeps, for each document, the request whose edits have yet to be made, so that it outlives the pane.

/** @typedef {{job: string, text: string}} Unfinished */

const key = () => `docket.addin.${Office.context.document.url ?? ""}`;

/** @returns {Unfinished | null} */
export function recall() {
  try {
    return JSON.parse(localStorage.getItem(key()) ?? "null");
  } catch {
    return null; // a browser may deny a framed page its storage
  }
}

/** @param {Unfinished | null} turn */
export function remember(turn) {
  try {
    if (turn) localStorage.setItem(key(), JSON.stringify(turn));
    else localStorage.removeItem(key());
  } catch {
    // The job is still listed in the workspace.
  }
}
