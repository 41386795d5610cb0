// The edits that the server derives from a redline. internal/docx/officejs/plan.go
// describes each field.

/**
 * @typedef {Record<string, string | number | boolean | null>} Properties
 * @typedef {{kind: string, index: number, type?: "Primary" | "FirstPage" | "EvenPages", texts: string[]}} Story
 * @typedef {{text: string, font?: Properties, link?: string, note?: string}} Run
 * @typedef {{from: number, to: number}} Stretch
 * @typedef {Stretch & {runs?: Run[], font?: Properties, link?: string}} Span
 * @typedef {Stretch & {text: string}} Remark
 * @typedef {{id: string, level: number, numbering?: string, pattern?: (string | number)[], start?: number}} List
 * @typedef {{style?: Properties, list?: List, layout?: Properties}} Format
 * @typedef {{runs?: Run[], format?: Format, comments?: Remark[], rows?: Block[][][], style?: Properties}} Block
 * @typedef {{author: string, text: string, type?: string, nth: number, among: number}} Target
 * @typedef {{
 *   kind: string, story: number, paragraph: number, through: number, label?: string,
 *   spans?: Span[], after?: string, format?: Format, comments?: Remark[],
 *   where?: "Before" | "After", blocks?: Block[], rows?: Block[][][], target?: Target, text?: string,
 * }} Edit
 * @typedef {{stories: Story[], edits: Edit[], lists: Record<string, number[]>, manual: string[]}} Plan
 */

/** An edit was not made, because what it is about is no longer as it was sent. */
export class StaleError extends Error {}

/**
 * The text that runs add to their paragraph.
 * @param {Run[]} [runs]
 */
export function textOf(runs = []) {
  return runs.map((run) => (run.note ? "" : run.text)).join("");
}
