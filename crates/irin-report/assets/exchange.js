// Sends requests one at a time, and puts the pieces of page that come back in their places.

const byId = (id) => document.getElementById(id);
const [editor, job] = [byId("editor"), byId("job")];
const { dataset: version } = document.body;
const POLL_MS = 150;
const NO_ANSWER = "The workbench does not answer, so this may not have been done. Is irin serve still running?";
// These hand over the document, which lacks whatever a form has had refused.
const KEEPS_DOCUMENT = ["save", "copy"];

const waiting = [];
let current = null;
let opener = null;
let stopping = false;

export const isBusy = () => document.body.hasAttribute("aria-busy");
export const isRefused = (action) => refusalOf({ action }) !== null;
export const fieldsOf = (form) => Object.fromEntries(new FormData(form));

// A request with a `stream` carries the whole state of one control, so only the newest of a run is worth sending.
// Any other is a command, which is not asked for again while it waits or is out.
export function send(request) {
  const same = (other) => other?.action === request.action && other.source === request.source;
  if (request.stream && same(waiting.at(-1)) && waiting.at(-1).stream === request.stream) waiting.pop();
  else if (request.once && [current, ...waiting].some(same)) return;
  waiting.push(request);
  if (!isBusy()) drain();
}

export function stop() {
  stopping = true;
}

// Whatever is asked for during long work waits for its end.
async function drain() {
  document.body.setAttribute("aria-busy", "true");
  try {
    while (job.open || waiting.length > 0) {
      if (job.open) await new Promise((done) => setTimeout(done, POLL_MS));
      current = job.open ? { action: stopping ? "stop" : "progress" } : waiting.shift();
      // What was typed in a form that has been closed or replaced is no longer wanted.
      if (current.form?.isConnected === false && current.stream) continue;
      receive(current, refusalOf(current) ?? (await post(current)));
    }
  } finally {
    current = null;
    document.body.removeAttribute("aria-busy");
  }
}

const refusedForm = () => document.querySelector("main form[data-live]:has([role=alert]:not(:empty))");

function refusalOf({ action, form, fields }) {
  const refused = KEEPS_DOCUMENT.includes(action) && refusedForm();
  if (refused && refused.id !== "case") {
    refused.querySelector("[aria-invalid]")?.focus();
    const problem = refused.querySelector("[role=alert]").textContent;
    return { refusal: { problem: `Nothing was saved, because a value is not valid. ${problem}` } };
  }
  const limit = form?.elements.file?.dataset;
  return fields?.file?.size > Number(limit?.bytes) ? { refusal: { problem: limit.tooLarge } } : null;
}

// The server remembers each request's id, so one whose reply was lost can be sent again without being done twice.
async function post({ action, fields = {} }) {
  const { file } = fields;
  const request = JSON.stringify({
    id: crypto.randomUUID(),
    page: location.pathname,
    document: version.document,
    revision: Number(version.revision),
    fields: { ...fields, file: file?.name },
  });
  const [path, type, body] = file?.name
    ? ["uploads", "application/octet-stream", new Blob([request, "\n", file])]
    : ["actions", "application/json", request];
  for (let tries = 0; tries < 2; tries++) {
    try {
      const response = await fetch(`/${path}/${action}`, { method: "POST", headers: { "Content-Type": type }, body });
      return response.ok ? await response.json() : { refusal: { problem: await response.text() } };
    } catch {
      continue;
    }
  }
  return { refusal: { problem: file?.name ? `${NO_ANSWER} If the file has changed, choose it again.` : NO_ANSWER } };
}

function receive(request, reply) {
  if (reply.version) [version.document, version.revision] = reply.version;
  if (reply.go) return location.assign(reply.go);
  // Drawing the reply to an older state of a control would undo what has been entered since.
  const isBehind = request.redrawsItself && waiting.some((next) => next.source === request.source);
  if (!isBehind || reply.regions?.main != null) show(reply.regions ?? {});
  if (reply.refusal && ["progress", "stop"].includes(request.action)) job.close();
  complain(reply.refusal, request.form?.isConnected ? request.form : null);
  if (reply.focus) byId(reply.focus)?.focus();
  if (reply.download) {
    const [href, download] = reply.download;
    Object.assign(document.createElement("a"), { href, download }).click();
  }
  document.dispatchEvent(new CustomEvent("replied", { detail: { request, reply } }));
}

function complain(refusal, form) {
  const general = byId("problem");
  general.textContent = "";
  const alert = form?.querySelector("[role=alert]") ?? general;
  const field = refusal?.field ? form?.elements[refusal.field] : null;
  const label = field?.ariaLabel ?? field?.labels[0]?.firstElementChild.textContent;
  alert.textContent = label ? `${label}: ${refusal.problem}` : (refusal?.problem ?? "");
  if (refusal?.needs_reload) {
    const reload = Object.assign(document.createElement("button"), { type: "button", textContent: "Reload" });
    reload.addEventListener("click", () => location.reload());
    alert.append(" ", reload);
  }
  for (const other of form?.elements ?? []) other.ariaInvalid = other === field ? "true" : null;
  field?.closest("details")?.setAttribute("open", "");
  const unmended = refusedForm()?.querySelector("[role=alert]").firstChild.data;
  if (unmended) byId("glance").textContent = `No answer. ${unmended}`;
}

function show(regions) {
  const focused = editor.open || job.open ? opener : document.activeElement;
  const unfolded = [...document.querySelectorAll("details[id][open]")].map((it) => it.id);
  for (const [id, html] of Object.entries(regions)) {
    if (byId(id) && !updateInPlace(id, html)) byId(id).innerHTML = html;
  }
  unfolded.forEach((id) => byId(id)?.setAttribute("open", ""));
  for (const dialog of [editor, job]) {
    if (regions[dialog.id] === "") dialog.close();
    else if (regions[dialog.id] && !dialog.open) open(dialog, focused);
  }
  if (!editor.open && !job.open && focused && !focused.isConnected) {
    const twin = byId(focused.id) ?? document.querySelector(`[aria-label="${CSS.escape(focused.getAttribute("aria-label"))}"]`);
    (twin ?? byId("main")).focus({ preventScroll: true });
    if (twin?.closest("#columns") && twin.type === "text" && focused.value !== focused.defaultValue) {
      // The user went on to this field while the reply was on its way.
      twin.value = focused.value;
      twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
  }
}

// A button or a link that is replaced while it is held down loses its click, so those at the top of the page are kept.
function updateInPlace(id, html) {
  if (!["toolbar", "heading"].includes(id)) return false;
  const [old, next] = [byId(id).children, Object.assign(document.createElement("div"), { innerHTML: html }).children];
  if (old.length !== next.length) return false;
  [...next].forEach((element, at) => {
    for (const { name, value } of element.attributes) old[at].setAttribute(name, value);
    if (old[at].innerHTML !== element.innerHTML) old[at].innerHTML = element.innerHTML;
  });
  return true;
}

function open(dialog, from) {
  [opener, stopping] = [from, false];
  dialog.showModal();
}

editor.addEventListener("close", () => editor.open || editor.replaceChildren());
job.addEventListener("cancel", (event) => (event.preventDefault(), stop()));
if (job.firstChild) (open(job, null), drain());
