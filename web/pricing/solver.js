import { section, select } from "../app/controls.js";
import { post } from "../shared/api.js";
import { field, h } from "../shared/dom.js";
import { amountsUpTo, axisOptions, costChart } from "./chart.js";
import { live, numberIn, numberInput } from "./live.js";
import { optimumView } from "./results.js";

/** @import { Attribute, Curves, Pricing, PricingTable, Query } from "./types.js" */

/**
 * A form of requirements, with the best subscription and the cost chart that follow it.
 * @param {Pricing} pricing
 */
export function solverView({ file, table }) {
  const needs = requirements(table);
  const best = live([needs.element], async (signal) => optimumView(await post("/api/v1/pricing/optimal", { pricing: { file }, ...needs.query() }, signal)));
  best.ariaLive = "polite";

  const [axis, upTo] = [select(axisOptions(table)), numberInput(1, { placeholder: "automatic" })];
  const controls = h("div", "columns", field("Cost against", axis), field("Up to", upTo));
  const chart = live([needs.element, controls], async (signal) => {
    const { filters, seats, billing } = needs.query();
    const request = { pricing: { file }, usageLimit: axis.value, at: amountsUpTo(numberIn(upTo)), filters, seats, billing };
    /** @type {Curves} */
    const curves = await post("/api/v1/pricing/curve", request, signal);
    return costChart(axis.selectedOptions[0].text, curves, curves.plans.map(({ plan, points }) => ({ name: plan || table.saasName, points })));
  });
  return h("div", "solver", needs.element, h("div", "stack", section("Cheapest subscription", best), section("As you grow", controls, chart)));
}

/** @param {PricingTable} table */
function requirements(table) {
  const seats = numberInput(1, { step: 1, value: 1 });
  const billing = select(table.billing.map((period) => [period, period]), "monthly");
  const most = numberInput(0, { placeholder: "no limit" });
  /** @param {Attribute} attribute */
  const tick = ({ name, description }) => {
    const input = h("input", { type: "checkbox" });
    return { name, input, element: h("label", { class: "check", title: description }, input, name) };
  };
  const limits = table.usageLimits.filter(({ valueType }) => valueType === "NUMERIC").map(({ name, unit }) => {
    const input = numberInput(0, { placeholder: unit });
    return { name, input, element: h("label", "limit", h("span", {}, name), input) };
  });
  const switches = table.usageLimits.filter(({ valueType }) => valueType === "BOOLEAN").map(tick);
  const features = table.features.map(tick);

  /** @returns {Query} */
  const query = () => ({
    seats: numberIn(seats), billing: billing.value,
    filters: {
      maxPrice: numberIn(most),
      features: features.filter(({ input }) => input.checked).map(({ name }) => name),
      usageLimits: Object.fromEntries([
        ...limits.map(({ name, input }) => [name, numberIn(input)]),
        ...switches.filter(({ input }) => input.checked).map(({ name }) => [name, 1]),
      ]),
    },
  });
  const element = section("What you need",
    h("div", "columns", field("Seats", seats), field("Billing", billing)),
    field(`Budget in ${table.currency}`, most),
    choices("Usage, at least", [...limits, ...switches]),
    choices("Features", features));
  return { element, query };
}

/**
 * A group of inputs, which can be searched when it is long. One that is set is never hidden.
 * @param {string} legend
 * @param {{name: string, input: HTMLInputElement, element: HTMLElement}[]} entries
 */
function choices(legend, entries) {
  const long = 12;
  /** @param {Event} event */
  function narrow(event) {
    event.stopPropagation();
    const wanted = search.value.toLowerCase().replaceAll(" ", "");
    for (const { name, input, element } of entries) {
      element.hidden = !name.toLowerCase().replaceAll(" ", "").includes(wanted) && !(input.type === "checkbox" ? input.checked : input.value);
    }
  }
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": `Search: ${legend}`, oninput: narrow });
  return entries.length > 0 && h("fieldset", {}, h("legend", {}, legend), entries.length > long && search, h("div", "choices", entries.map(({ element }) => element)));
}
