// The server's token. It is kept for the tab only, and never goes into a URL.

import { failure, field, h } from "./dom.js";
import { forThisTab } from "./storage.js";

/** @returns {Record<string, string>} */
export function authorization() {
  const token = forThisTab.get("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** @type {Promise<void> | undefined} */
let asking;

/** Asks for the token, once however many requests are waiting for it. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
    const submit = () => forThisTab.set("token", input.value.trim());
    const dialog = h("dialog", { class: "card", "aria-labelledby": "token-title" },
      h("form", { method: "dialog", class: "stack", onsubmit: submit },
        h("h2", { id: "token-title" }, "This server needs its token"),
        forThisTab.get("token") && failure("The server did not accept that token."),
        field("Token", input, "The value of DOCKET_API_TOKEN. It is forgotten when you close this tab."),
        h("button", "primary", "Continue")));
    dialog.addEventListener("close", () => {
      dialog.remove();
      asking = undefined;
      resolve();
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}
