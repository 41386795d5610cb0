import { getBlob, url } from "../shared/api.js";
import { h } from "../shared/dom.js";

/** @import { Picture } from "./types.js" */

/** The width of the text on a page of A4 or Letter, in twips. */
export const pageWidth = 9200;

/** Twips to an em of the sheet, whose text stands for twelve points. */
const twipsPerEm = 240;

/** @param {number} twips */
export const onPaper = (twips) => `calc(${twips / twipsPerEm} * var(--em))`;

/**
 * Draws a review's pictures, each when the reader nears it. A browser cannot draw every kind: not EMF, for one.
 * @param {string} review
 * @param {AbortSignal} signal
 * @returns {(picture: Picture, label: string) => HTMLElement}
 */
export function picturesOf(review, signal) {
  /** @type {Map<string, Promise<string>>} A logo may be on every page. */
  const addresses = new Map();
  /** @param {string} part */
  async function fetchPart(part) {
    const address = URL.createObjectURL(await getBlob(url`/api/v1/reviews/${review}/picture?part=${part}`));
    signal.addEventListener("abort", () => URL.revokeObjectURL(address));
    return address;
  }
  /** @type {(frame: HTMLElement, picture: Picture) => Promise<void>} */
  async function load(frame, { part, description }) {
    const address = addresses.get(part) ?? fetchPart(part);
    addresses.set(part, address);
    const image = h("img", { src: await address, alt: description || "A picture" });
    await image.decode();
    frame.replaceChildren(image);
  }
  return (picture, label) => {
    const { width, height } = picture;
    const frame = h("span", { class: "picture object", style: width && height ? { width: onPaper(width), "aspect-ratio": `${width} / ${height}` } : null }, label);
    const near = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      near.disconnect();
      load(frame, picture).catch(() => frame.replaceChildren("A picture that shows only in Word"));
    }, { rootMargin: "600px" });
    near.observe(frame);
    return frame;
  };
}
