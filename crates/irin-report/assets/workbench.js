// Turns what the user does with forms and buttons into requests. Nothing is calculated here.

import { fieldsOf, isBusy, isRefused, send, stop } from "./exchange.js";
import { undoCase } from "./case.js";
import "./curves.js";

function command(action, form, button) {
  const fields = form ? fieldsOf(form) : {};
  if (button?.name) fields[button.name] = button.value;
  send({ action, fields, form, source: button?.id || button || form, once: action !== "undo" });
}

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.nextElementSibling.value = target.value;
  if (target.previousElementSibling?.type === "range") target.previousElementSibling.value = target.value;
  const { form } = target;
  if (!form?.dataset.live) return;
  const changed = target.dataset.for ?? target.name;
  send({ action: form.dataset.live, fields: { ...fieldsOf(form), changed }, form, source: form, stream: changed });
});

// These forms are too slow to follow each keystroke.
document.addEventListener("change", ({ target: { form } }) => {
  const action = form?.dataset.change;
  if (action) send({ action, fields: fieldsOf(form), form, source: form, stream: action, redrawsItself: true });
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  command(event.target.dataset.action, event.target);
});

document.addEventListener("click", (event) => {
  // Choosing the same file again, once it is mended, must count as a change.
  if (event.target.type === "file") event.target.value = "";
  const button = event.target.closest("button");
  const action = button?.dataset.action;
  // The second click of a double click lands on whatever the first has brought under the pointer.
  if (button && event.detail > 1 && action !== "undo") return event.preventDefault();
  if (!action) return;
  event.preventDefault();
  if (action === "cancel") button.closest("dialog").close();
  else if (action === "stop") stop();
  else if (action === "undo" && undoCase()) return;
  // A reply that is on its way may enable the button, and one who saves a refused value must be told why not.
  else if (button.ariaDisabled !== "true" || isBusy() || isRefused(action)) command(action, button.form, button);
});

// A file may be dropped anywhere on a page that takes one. On any other, the browser must not open it instead.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const input = document.querySelector("input[type=file]");
    if (!input) event.dataTransfer.dropEffect = "none";
    if (!input || type !== "drop") return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// The browser's cache of pages would show an older version than the server holds.
addEventListener("pageshow", (event) => event.persisted && location.reload());
