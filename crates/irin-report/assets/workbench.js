// Posts forms and buttons to the server, and puts the pieces of page that come back in their places.
// Nothing is calculated here.

const editor = document.getElementById("editor");
const waiting = [];
let busy = false;
let opener = null;

// Requests go one at a time. While one is out, only the newest text of a form is worth sending next.
function send(action, form, button) {
  const fields = form ? Object.fromEntries(new FormData(form)) : {};
  if (button?.name) fields[button.name] = button.value;
  const last = waiting.at(-1);
  if (form && last?.form === form && last.action === action) waiting.pop();
  waiting.push({ action, fields, form });
  if (!busy) drain();
}

async function drain() {
  busy = true;
  document.body.setAttribute("aria-busy", "true");
  while (waiting.length > 0) {
    const { action, fields, form } = waiting.shift();
    const reply = await post(action, fields);
    complain(reply.refusal, form);
    if (reply.revision != null) document.body.dataset.revision = reply.revision;
    if (!reply.refusal) show(reply.regions);
    // Whatever was waiting names parts of a page that has now been replaced.
    if (reply.regions?.main != null) waiting.length = 0;
  }
  busy = false;
  document.body.removeAttribute("aria-busy");
}

async function post(action, fields) {
  const request = { page: location.pathname, revision: Number(document.body.dataset.revision), fields };
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`/actions/${action}`, { method: "POST", headers, body: JSON.stringify(request) });
    return response.ok ? await response.json() : { refusal: { problem: await response.text() } };
  } catch {
    return { refusal: { problem: "The workbench does not answer. Is irin serve still running?" } };
  }
}

function complain(refusal, form) {
  const general = document.getElementById("problem");
  general.textContent = "";
  (form?.querySelector("[role=alert]") ?? general).textContent = refusal?.problem ?? "";
  for (const field of form?.elements ?? []) {
    field.ariaInvalid = field.name && field.name === refusal?.field ? "true" : null;
  }
}

function show(regions) {
  const focused = editor.open ? opener : document.activeElement;
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    if (region) region.innerHTML = html;
  }
  if (regions.editor) {
    opener = focused;
    editor.showModal();
  } else if (regions.editor === "") {
    editor.close();
  }
  if (!editor.open && !focused.isConnected) refocus(focused);
}

// A control that was drawn again keeps the keyboard's place.
function refocus(old) {
  const same = (control) =>
    control.dataset.action === old.dataset.action && control.name === old.name &&
    (control.tagName !== "BUTTON" || control.value === old.value);
  const twin = [...document.querySelectorAll("button, input")].find(same);
  (twin ?? document.getElementById("main")).focus({ preventScroll: true });
}

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.nextElementSibling.value = target.value;
  if (target.previousElementSibling?.type === "range") target.previousElementSibling.value = target.value;
  if (target.form?.dataset.live) send(target.form.dataset.live, target.form);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target.dataset.action, event.target);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  event.preventDefault();
  if (button.dataset.action === "cancel") editor.close();
  else if (button.ariaDisabled !== "true") send(button.dataset.action, button.form, button);
});

// The browser's cache of pages would show an older version than the server holds.
addEventListener("pageshow", (event) => event.persisted && location.reload());
