// Moves the handles on a curve, by pointer or by keyboard. The server rounds the value, edits the rule and redraws.

import { isBusy, send } from "./exchange.js";

const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 };
// A press that moves less than this is a click, and edits nothing.
const SLIP_PIXELS = 3;

// The moves of one gesture are one step of Undo. It outlives its handle, which each reply replaces.
let gesture = null;

function begin(handle) {
  const canvas = handle.closest("svg[data-attribute]");
  const [start, least, most] = ["now", "min", "max"].map((it) => parseFloat(handle.getAttribute(`aria-value${it}`)));
  const { bottom, top } = handle.closest(".curve").querySelector("[data-top]").dataset;
  const label = handle.getAttribute("aria-label");
  const fields = { bottom, top, ...canvas.dataset, ...handle.dataset, label, start: String(start), gesture: crypto.randomUUID() };
  // A threshold stops a step short of its neighbours, so that a slope never collapses under the pointer.
  const step = Number(fields.step);
  const limits = [Math.min(start, least + step), Math.max(start, most - step)];
  return { fields, start, step, limits, value: start, box: canvas.getBoundingClientRect() };
}

function move(value, dragging = "") {
  const { fields, limits } = gesture;
  gesture.value = fields.threshold ? Math.min(Math.max(value, limits[0]), limits[1]) : value;
  send({ action: "move", fields: { ...fields, dragging, value: String(gesture.value) }, stream: fields.gesture });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && gesture?.origin) {
    move(gesture.start);
    gesture = null;
  }
  const handle = event.target.closest?.(".handle");
  if (!handle || !STEPS[event.key] || gesture?.origin) return;
  event.preventDefault();
  const shown = Number(handle.getAttribute("aria-valuenow"));
  if (gesture?.fields.label !== handle.getAttribute("aria-label")) gesture = begin(handle);
  // While a reply is awaited the handle shows an older value.
  move((isBusy() ? gesture.value : shown) + STEPS[event.key] * gesture.step);
});

document.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest(".handle");
  if (!handle || event.button !== 0) return;
  event.preventDefault();
  handle.focus({ preventScroll: true });
  gesture = { ...begin(handle), origin: [event.clientX, event.clientY], moved: false };
  document.getElementById("curves").setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", (event) => {
  if (!gesture?.origin) return;
  const { fields, box, origin, start } = gesture;
  const [right, up] = [event.clientX - origin[0], origin[1] - event.clientY];
  gesture.moved ||= Math.hypot(right, up) >= SLIP_PIXELS;
  const shift = fields.threshold
    ? (right / box.width) * (fields.right - fields.left)
    : (up / box.height) * (fields.top - fields.bottom);
  // The scale keeps still under the pointer, and is fitted again when it lets go.
  if (gesture.moved) move(start + shift, "yes");
});

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => {
    if (gesture?.moved) move(type === "pointerup" ? gesture.value : gesture.start);
    gesture = null;
  });
}

// A finger on a handle moves it, and not the page.
document.addEventListener("touchstart", (event) => event.target.closest(".handle") && event.preventDefault(), { passive: false });

// After any other change, such as Undo, a handle starts afresh.
document.addEventListener("replied", ({ detail: { request } }) => request.action === "move" || (gesture = null));
