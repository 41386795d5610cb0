// What the solver found, as a buyer reads it. Every figure is the solver's own.

import { notices } from "../app/controls.js";
import { table } from "../app/table.js";
import { h } from "../shared/dom.js";
import { capitalised, money, number, sentence } from "../shared/format.js";

/** @import { Finding, Item, Line, Optimum } from "./types.js" */

/**
 * @param {number | null} amount
 * @param {string} currency
 */
export const price = (amount, currency) => (amount === null ? "On request" : money(amount, currency));

/** @param {Item} item */
function bought({ subscription: { plan, addOns, quantities } }) {
  return [plan, ...addOns.map((name) => (quantities[name] > 1 ? `${number(quantities[name])} × ${name}` : name))].filter(Boolean).join(" + ");
}

/** @param {Optimum} optimum */
export function optimumView({ optimal, alternatives, unpriced, unpricedItems, proven, error, notes }) {
  const others = [...(alternatives ?? []), ...(unpricedItems ?? [])];
  return h("div", "stack",
    optimal ? bill(optimal) : h("p", "notice warn", capitalised(error ?? "Nothing meets these requirements.")),
    optimal && !proven && notices(["The solver ran out of time. This is the best that it found, and a better one may exist."]),
    others.length > 0 && itemTable(optimal ? "Other plans" : "Subscription", others),
    !!unpriced?.length && h("small", {}, `Priced on request, and so not ranked: ${unpriced.join(", ")}.`),
    notices(notes, ""));
}

/** @param {Item} item */
function bill(item) {
  const { currency, billing, cost } = item;
  const periods = Object.entries(item.costByBilling ?? {}).filter(([period]) => period !== billing);
  return [
    h("div", "best",
      h("div", {}, h("p", "bought", bought(item)),
        h("small", {}, [`At the ${billing} rate`, ...periods.map(([period, amount]) => `${money(amount, currency)} for the same time at the ${period} rate`)].join(", or "))),
      h("p", "total", price(cost, currency))),
    table("The bill", item.lines, [
      ["Item", (/** @type {Line} */ line) => line.name],
      ["Price", (line) => [line.priceText ?? price(line.price, currency), " ", h("span", "quiet", line.unit)], "numeric"],
      ["Quantity", (line) => number(line.quantity), "numeric"],
      ["Cost", (line) => price(line.cost, currency), "numeric"],
    ]),
    notices(item.warnings),
  ];
}

/**
 * @param {string} heading
 * @param {Item[]} items
 */
export function itemTable(heading, items) {
  return table(heading, items, [[heading, bought], ["Cost", (item) => price(item.cost, item.currency), "numeric"]]);
}

/** @param {Finding} finding */
export function findingNotice({ severity, message, code }) {
  return h("p", severity === "error" ? "notice fail" : "notice warn", h("strong", {}, `${sentence(severity)}: `), message, " ", h("code", {}, code));
}
