// The case belongs to its tab. It outlasts a reload and a visit to another page, and never enters the address.

import { fieldsOf } from "./exchange.js";

const form = () => document.getElementById("case");
const key = () => `case ${document.body.dataset.document}`;
const remember = () => sessionStorage.setItem(key(), JSON.stringify(fieldsOf(form())));
// The cases that Clear and Fill in have replaced.
const replaced = [];
let undoWas = null;

function restore(fields) {
  for (const field of form().elements) {
    const text = fields[field.name] ?? "";
    // A row may hold a category that the model does not know.
    if (field.options && ![...field.options].some((it) => it.value === text)) field.add(new Option(text, text));
    field.value = text;
  }
  form().elements.row.dispatchEvent(new Event("input", { bubbles: true }));
}

function offerUndo() {
  const undo = document.getElementById("undo");
  undoWas ??= undo.ariaDisabled;
  undo.ariaDisabled = replaced.length > 0 ? "false" : undoWas;
}

// Brings back the case that was last replaced, and tells whether there was one.
export function undoCase() {
  if (replaced.length === 0) return false;
  restore(replaced.pop());
  offerUndo();
  return true;
}

document.addEventListener("input", ({ target }) => target.form?.id === "case" && remember());

document.addEventListener("replied", ({ detail: { request, reply } }) => {
  if (!form() || reply.regions?.main == null) return;
  const before = JSON.parse(sessionStorage.getItem(key()) ?? "{}");
  if (["row", "clear"].includes(request.action)) {
    replaced.push(before);
    remember();
  } else {
    undoWas = null;
    restore(before);
  }
  offerUndo();
});

// The listeners that send a form are in place only once every module has run.
addEventListener("DOMContentLoaded", () => {
  if (!form()) return;
  if (location.pathname.startsWith("/rows/")) {
    history.replaceState(null, "", "/");
    remember();
  } else if (sessionStorage.getItem(key())) {
    restore(JSON.parse(sessionStorage.getItem(key())));
  }
});
