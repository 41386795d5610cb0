// Pricings without a model: the solver's form, the table of plans, vendors side by side, and validation.

import { page, tabs } from "../app/controls.js";
import { post } from "../shared/api.js";
import { failure, h } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { findingsView } from "./findings.js";
import { planTable } from "./plans.js";
import { solverView } from "./solver.js";
import { vendorName, vendorsView } from "./vendors.js";

/** @import { StoredFile } from "../shared/api.js" */
/** @import { Pricing } from "./types.js" */

/** @param {StoredFile[]} files */
export function exploreAddress(files) {
  return `#/pricing/explore?${new URLSearchParams(files.flatMap(({ name, ref }) => [["name", name], ["ref", ref]]))}`;
}

/** @type {import("../app/screen.js").Screen} */
export async function exploreScreen({ query, signal }) {
  const files = query.getAll("ref").map((ref, i) => ({ name: query.getAll("name")[i], ref }));
  const index = Number(query.get("show"));
  if (!files[index]) throw new Error("This address names no pricing.");
  /** @type {(Pricing | Error)[]} One that cannot be read still has findings to show. */
  const read = await Promise.all(files.map((file) =>
    post("/api/v1/pricing/table", { pricing: { file } }, signal).then((table) => ({ file, table }), (error) => error)));
  const pricing = read[index];
  const validation = { Validation: () => findingsView(files[index], signal) };
  const others = files.length > 1 && h("nav", { class: "switch beside", "aria-label": "Pricings" },
    read.map((each, i) => h("a", { href: `${exploreAddress(files)}&show=${i}`, "aria-current": i === index && "page", title: files[i].name },
      each instanceof Error ? files[i].name : vendorName(each))));
  if (pricing instanceof Error) return page(files[index].name, null, others, failure(pricing), tabs(validation, query));

  const { saasName, version, plans, addOns, features, usageLimits } = pricing.table;
  const vendors = read.flatMap((each) => (each instanceof Error ? [] : each));
  const counts = [plural(plans.length, "plan"), plural(addOns.length, "add-on"), plural(features.length, "feature"), plural(usageLimits.length, "usage limit")];
  const screen = page(saasName || files[index].name, [version && `Version ${version}`, ...counts].filter(Boolean).join(" · "),
    tabs({
      "Find a plan": () => solverView(pricing),
      "Plans and features": () => planTable(pricing.table),
      ...(vendors.length > 1 && { Vendors: () => vendorsView(vendors) }),
      ...validation,
    }, query));
  if (others) screen.firstElementChild?.append(others);
  return screen;
}
