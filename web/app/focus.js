// Keeps the keyboard's place when the control that has it is drawn again, or goes.

const controls = "a[href], button, input, select, textarea, summary, [tabindex]";

/**
 * Focuses an element that need not be a control, and leaves the scrolling to the caller.
 * @param {HTMLElement} element
 */
export function focusOn(element) {
  if (!element.matches(controls)) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/**
 * Notes where the focus is. If it has been lost by the time that the function
 * returned is called, it goes to the control that stands for the same thing, or
 * else to its row's link or to what held it. It never goes to another button,
 * where the next Enter would do what nobody asked for.
 */
export function holdPlace() {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || focused === document.body) return () => {};
  const [row, name, holders] = [rowOf(focused), nameOf(focused), ancestors(focused)];
  return () => {
    const now = document.activeElement;
    if (now !== document.body && now?.checkVisibility()) return;
    const holder = holders.find((each) => each.checkVisibility());
    if (!holder) return;
    const inRow = [.../** @type {NodeListOf<HTMLElement>} */ (holder.querySelectorAll(controls))].filter((each) => rowOf(each) === row);
    const same = inRow.find((each) => nameOf(each) === name && each.checkVisibility());
    focusOn(same ?? inRow.find((each) => row && each.matches("a")) ?? holder);
  };
}

/**
 * Draws something again without losing the focus.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const restore = holdPlace();
  draw();
  restore();
}

/**
 * What a control's row or list item is about.
 * @param {Element} control
 */
function rowOf(control) {
  const row = control.closest("tr, li");
  return row?.querySelector("a")?.href ?? row?.firstElementChild?.textContent ?? "";
}

/**
 * Controls that take each other's place, such as Pause and Resume, share a data-place.
 * @param {HTMLElement} control
 */
function nameOf(control) {
  const label = control.closest("label")?.firstChild?.textContent;
  return `${control.tagName} ${control.dataset.place ?? control.ariaLabel ?? label ?? control.textContent}`;
}

/**
 * @param {HTMLElement} element
 * @returns {HTMLElement[]} The nearest first.
 */
function ancestors({ parentElement: parent }) {
  return parent && parent !== document.body ? [parent, ...ancestors(parent)] : [];
}
