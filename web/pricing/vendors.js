import { notices, section, select } from "../app/controls.js";
import { post } from "../shared/api.js";
import { field, h } from "../shared/dom.js";
import { amountsUpTo, axisOptions, costChart } from "./chart.js";
import { live, numberIn, numberInput } from "./live.js";

/** @import { Curves, Point, Pricing } from "./types.js" */

/** @param {Pricing} pricing */
export const vendorName = ({ file, table }) => `${table.saasName || file.name} ${table.version}`.trim();

/**
 * Each vendor's cheapest subscription, as seats or a usage limit grow. Vendors
 * name their limits differently, so the user says which ones correspond.
 * @param {Pricing[]} pricings
 */
export function vendorsView(pricings) {
  const vendors = pricings.map((pricing) => ({ file: pricing.file, name: vendorName(pricing), axis: select(axisOptions(pricing.table), "") }));
  const [seats, upTo] = [numberInput(1, { step: 1, value: 1 }), numberInput(1, { placeholder: "automatic" })];
  const seatsField = field("Seats", seats);
  const controls = h("div", "axes", vendors.map(({ name, axis }) => field(`${name}, against`, axis)), field("Up to", upTo), seatsField);

  return section("The cheapest from each vendor", controls, live([controls], async (signal) => {
    seatsField.hidden = vendors.every(({ axis }) => !axis.value);
    /** @type {(vendor: typeof vendors[0], at?: number[]) => Promise<Curves>} */
    const solve = ({ file, axis }, at) => post("/api/v1/pricing/curve", { pricing: { file }, usageLimit: axis.value, at, seats: numberIn(seats) }, signal);
    const first = await solve(vendors[0], amountsUpTo(numberIn(upTo)));
    const all = [first, ...(await Promise.all(vendors.slice(1).map((vendor) => solve(vendor, first.amounts))))];
    const series = all.map((curves, i) => ({ ...curves, name: vendors[i].name, points: curves.amounts.map((_, at) => cheapest(curves, at)) }));
    return [
      notices(series.filter(({ currency }) => currency !== first.currency).map(({ name, currency }) =>
        `${name} is priced in ${currency}, not ${first.currency}. Docket converts no currency, so it is left out.`)),
      new Set(all.map(({ unit }) => unit)).size > 1 && notices([`These limits are in different units: ${all.map(({ unit }) => unit || "none").join(", ")}.`]),
      costChart([...new Set(vendors.map(({ axis }) => axis.selectedOptions[0].text))].join(" / "), first, series.filter(({ currency }) => currency === first.currency)),
    ];
  }));
}

/**
 * @param {Curves} curves
 * @param {number} at
 * @returns {Point}
 */
function cheapest({ plans }, at) {
  const reached = plans.map(({ points }) => points[at]).filter(({ subscription }) => subscription);
  return reached.sort((a, b) => (a.cost ?? Number.MAX_VALUE) - (b.cost ?? Number.MAX_VALUE))[0] ?? { cost: null };
}
