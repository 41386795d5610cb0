// The shapes of the API's pricing routes. schemas/pricing_*.go defines them.

/** @import { StoredFile } from "../shared/api.js" */

/** @typedef {{name: string, description?: string, price: number | null, priceText?: string, unit: string, availableFor?: string[]}} Offer */
/**
 * A feature or a usage limit.
 * @typedef {object} Attribute
 * @property {string} name
 * @property {string} [description]
 * @property {string} valueType
 * @property {string} [tag]
 * @property {string} [unit]
 * @property {string} [period]
 * @property {{on: boolean, text: string}[]} plans
 * @property {Record<string, string>} [addOns]
 */
/** @typedef {{saasName: string, version: string, currency: string, billing: string[], plans: Offer[], addOns: Offer[], features: Attribute[], usageLimits: Attribute[]}} PricingTable */
/** @typedef {{file: StoredFile, table: PricingTable}} Pricing */

/** @typedef {{name: string, unit: string, price: number | null, priceText?: string, quantity: number, cost: number | null}} Line */
/**
 * @typedef {object} Item
 * @property {{plan?: string, addOns: string[], quantities: Record<string, number>}} subscription
 * @property {number | null} cost
 * @property {string} currency
 * @property {string} billing
 * @property {Line[]} lines
 * @property {Record<string, number>} [costByBilling]
 * @property {string[]} [warnings]
 */
/** @typedef {{optimal: Item | null, alternatives?: Item[], unpriced?: string[], unpricedItems?: Item[], proven: boolean, error?: string, notes?: string[]}} Optimum */
/** @typedef {{code: string, severity: string, message: string, line: number}} Finding */
/** @typedef {{valid: boolean, findings: Finding[] | null, notes?: string[]}} Validation */
/** @typedef {{cost: number | null, subscription?: string}} Point */
/** @typedef {{limit: string, unit: string, currency: string, amounts: number[], plans: {plan: string, points: Point[]}[]}} Curves */

/** @typedef {{features?: string[], usageLimits?: Record<string, number>, minPrice?: number, maxPrice?: number, maxSubscriptionSize?: number}} Filters */
/** @typedef {{filters?: Filters, seats?: number, billing?: string, objective?: string}} Query */
/** @typedef {Query & {action: string, payload: any, pricingContext: string}} Step */
/** @typedef {{id: string, name?: string, url?: string, file?: StoredFile, read?: string, caveats?: string[], problem?: string}} Source */
/**
 * @typedef {object} Answer
 * @property {string} answer
 * @property {string} [question]
 * @property {{uncovered?: {need: string}[]}} plan
 * @property {Step[] | null} steps
 * @property {Source[] | null} pricings
 * @property {boolean} fallback
 * @property {{question: string, answer: string}[]} [earlier]
 */

export {};
