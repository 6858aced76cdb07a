// The labelling screen: it shows one item after another, and sees that each answer is saved.
import { Editor, loadEditor, meaningOf } from "./editor.js";
import { insist, request } from "./requests.js";
import { UnsentAnswer } from "./unsent.js";
import { WORDS } from "./words.js";

const DRAFT_DELAY_MS = 800;
// A double tap on Skip must not reach the next item.
const SETTLE_MS = 250;

const element = (id) => document.getElementById(id);
const { project, practice } = element("screen").dataset;
const address = new URLSearchParams(location.search);
const unsent = new UnsentAnswer(element("screen").dataset);
// Skipped items that came back and were skipped again. They wait for another visit.
const skippedAgain = new Set();

let editor;
let task;
let shownAt;
// The meaning of the answer that counts, and of what the server holds as a draft or else an answer.
let answerMeaning;
let draftMeaning;
let shownMeaning;
let draftTimer;
let isBusy = false;
let isLeaving = false;

function say(id, text) {
  element(id).textContent = text ?? "";
  element(id).hidden = !text;
}

function leaveTo(path) {
  isLeaving = true;
  location.assign(path);
}

// Runs one action at a time, and takes no input meanwhile.
async function exclusively(action) {
  if (isBusy) return;
  setBusy(true);
  try {
    await action();
  } finally {
    if (!isLeaving) setBusy(false);
  }
}

function setBusy(busy) {
  isBusy = busy;
  element("editor").inert = busy;
  for (const id of ["skip", "keep", "submit"]) element(id).disabled = busy || !task;
  element("previous").disabled = busy || !task?.previous_task;
}

async function ask(method, path, body, trouble = WORDS.offline) {
  const response = await insist(() => say("message", trouble), method, path, body);
  say("message", response.status === 401 ? WORDS.signedOut : null);
  return response;
}

async function showNext() {
  const { status, body } = await ask("POST", `/api/dm/actions/?id=next_task&project=${project}`);
  if (status === 200 && !skippedAgain.has(body.id)) await show(body);
  else leaveTo(practice && status === 404 ? `/projects/${project}/answers` : "/");
}

async function showTask(id) {
  const { status, body } = await ask("GET", `/api/tasks/${Number(id)}/`);
  if (status === 200) return show(body);
  if (status !== 401) unsent.forget(id);
  return showNext();
}

async function show(next) {
  task = next;
  const [answer] = task.annotations;
  const [draft] = task.drafts;
  const unsentResult = unsent.resultFor(task);
  answerMeaning = meaningOf(answer?.result ?? []);
  draftMeaning = draft ? meaningOf(draft.result) : answerMeaning;
  await editor.show(task, unsentResult ?? draft?.result ?? answer?.result ?? []);
  shownMeaning = meaningOf(editor.result());

  element("count").textContent = WORDS.answered(task.done, task.total);
  Object.assign(element("progress"), { max: task.total, value: task.done });
  element("skip").hidden = Boolean(answer);
  element("keep").hidden = !answer;
  element("submit").firstChild.textContent = answer ? WORDS.save : WORDS.submit;
  say("about-item", unsentResult ? WORDS.unsent : aboutItem());
  element("scroller").scrollTo(0, 0);
  shownAt = performance.now();
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  // The editor's own name for every box is "TextArea Input".
  for (const box of document.querySelectorAll("#editor textarea")) {
    box.ariaLabel = box.placeholder || task.data[`title_${box.name}`];
  }
}

function aboutItem() {
  if (task.annotations.length) return task.drafts.length ? WORDS.unsaved : WORDS.correcting;
  if (task.has_void_answer) return WORDS.returned;
  return task.was_skipped ? WORDS.skipped : null;
}

// Going on from an item that was opened in the list of answers leads back to that list.
function goOn() {
  if (address.get("from") !== "answers") return showNext();
  return leaveTo(`/projects/${project}/answers#task-${task.id}`);
}

function secondsSpent() {
  // Each of these already includes the time that was spent before it.
  const records = [...task.drafts, ...task.annotations];
  const earlier = Math.max(task.seconds_before_skip, ...records.map((one) => one.lead_time ?? 0));
  return earlier + (performance.now() - shownAt) / 1000;
}

function hasUnsavedChange() {
  return task?.annotations.length > 0 && meaningOf(editor.result()) !== answerMeaning;
}

// Resolves to whether the annotator may go on to another item.
async function saveAnswer() {
  const missing = editor.missing();
  if (missing) {
    say("message", missing);
    document.querySelector(".qa-panel")?.scrollIntoView({ block: "nearest" });
    return false;
  }
  clearTimeout(draftTimer);
  const [answer] = task.annotations;
  const body = { result: editor.result(), lead_time: secondsSpent() };
  unsent.keep(task, body.result);
  const { status, body: reply } = answer
    ? await ask("PATCH", `/api/annotations/${answer.id}/`, body, WORDS.offlineAnswer)
    : await addAnnotation(body, WORDS.offlineAnswer);
  if (status === 401) {
    say("message", WORDS.signedOutAnswer);
    return false;
  }
  // 409 means that an earlier try did arrive.
  if (status < 300 || status === 409) {
    unsent.forget(task.id);
    answerMeaning = draftMeaning = meaningOf(body.result);
    return true;
  }
  if (status === 403) {
    unsent.forget(task.id);
    alert(WORDS.takenAway);
    return true;
  }
  if (status === 400) unsent.forget(task.id);
  say("message", status === 413 || !reply.detail ? WORDS.tooLong : `${WORDS.refused} ${reply.detail}`);
  return false;
}

// The server takes each `unique_id` once, so a repeated request cannot answer twice.
function addAnnotation(body, trouble) {
  const once = { ...body, unique_id: crypto.randomUUID() };
  return ask("POST", `/api/tasks/${task.id}/annotations/`, once, trouble);
}

async function submit() {
  if (await saveAnswer()) await goOn();
}

async function skip() {
  if (task.annotations.length) return;
  await saveDraft();
  const { status } = await addAnnotation({
    result: [],
    was_cancelled: true,
    lead_time: secondsSpent(),
  });
  if (status === 401) return;
  unsent.forget(task.id);
  if (task.was_skipped) skippedAgain.add(task.id);
  await goOn();
}

// A draft keeps half an answer for later, and lets the home page and `status` report a change
// that was never saved.
async function saveDraft() {
  clearTimeout(draftTimer);
  if (!task) return;
  const result = editor.result();
  const meaning = meaningOf(result);
  if (meaning === draftMeaning) return;
  draftMeaning = meaning;
  const { id } = task;
  const { status } = await (meaning === answerMeaning
    ? request("DELETE", `/api/tasks/${id}/drafts`)
    : request("POST", `/api/tasks/${id}/drafts`, { result, lead_time: secondsSpent() }));
  const hasFailed = status === 0 || status >= 300;
  if (hasFailed && task.id === id) draftMeaning = null;
}

async function discardChange() {
  clearTimeout(draftTimer);
  unsent.forget(task.id);
  if (task.drafts.length || draftMeaning !== answerMeaning) {
    await ask("DELETE", `/api/tasks/${task.id}/drafts`);
  }
}

// Resolves to whether the item may be left. A changed answer is first saved or discarded.
async function mayLeaveItem() {
  if (!hasUnsavedChange()) {
    await saveDraft();
    return true;
  }
  const choice = await openDialog("unsaved");
  if (choice === "discard") await discardChange();
  return choice === "discard" || (choice === "save" && (await saveAnswer()));
}

function openDialog(id) {
  const dialog = element(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

function sayWhetherGuidelinesGoOn() {
  const { scrollTop, clientHeight, scrollHeight } = element("guidelines-text");
  element("more-guidelines").classList.toggle("unseen", scrollTop + clientHeight + 4 > scrollHeight);
}

function onInput() {
  if (isBusy || !task || meaningOf(editor.result()) === shownMeaning) return;
  shownMeaning = meaningOf(editor.result());
  say("message", hasUnsavedChange() ? WORDS.changed : null);
  // The message takes room from the item, and must not cover what is being typed.
  document.querySelector("textarea:focus")?.scrollIntoView({ block: "nearest" });
  clearTimeout(draftTimer);
  draftTimer = setTimeout(saveDraft, DRAFT_DELAY_MS);
}

// This runs before the editor's own handlers.
function onKey(event) {
  const isTyping = event.target.matches("textarea");
  const hasModifier = event.ctrlKey || event.metaKey;
  if (isBusy || document.querySelector("dialog[open]")) {
    event.stopImmediatePropagation();
  } else if (hasModifier && (event.key === "Enter" || (event.key === " " && !isTyping))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) element(event.key === "Enter" ? "submit" : "skip").click();
  } else if (event.key === "/" && !isTyping) {
    event.preventDefault();
    event.stopImmediatePropagation();
    document.querySelector("#editor textarea")?.focus();
  } else if (!isTyping && !hasModifier && !event.altKey && editor?.marking?.onKey(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (isTyping || ["Tab", "Enter", " "].includes(event.key)) {
    // The editor would take these keys for its own use, and Shift+Enter out of a comment.
    event.stopImmediatePropagation();
  }
}

function onClick(id, action) {
  element(id).addEventListener("click", () => exclusively(action));
}

async function start() {
  const [settings] = await Promise.all([ask("GET", `/api/projects/${project}/`), loadEditor()]);
  if (settings.status !== 200) return leaveTo("/");
  editor = new Editor(element("editor"), settings.body.label_config);
  if (!settings.body.guidelines_seen) {
    await openDialog("guidelines");
    request("POST", `/api/projects/${project}/guidelines-seen`);
  }
  const wanted = unsent.read()?.task ?? address.get("task");
  // A reload goes on with the queue, and not back to the item in the address.
  if (!address.has("from")) history.replaceState(null, "", "?labeling=1");
  return wanted ? showTask(wanted) : showNext();
}

onClick("submit", submit);
onClick("skip", skip);
onClick("keep", async () => {
  await discardChange();
  await goOn();
});
onClick("previous", async () => {
  if (await mayLeaveItem()) await showTask(task.previous_task);
});
onClick("home", async () => {
  if (await mayLeaveItem()) leaveTo("/");
});
element("open-guidelines").addEventListener("click", () => openDialog("guidelines"));
element("guidelines-text").addEventListener("scroll", sayWhetherGuidelinesGoOn);
new ResizeObserver(sayWhetherGuidelinesGoOn).observe(element("guidelines-text"));
addEventListener("keydown", onKey, true);
for (const type of ["input", "click", "keyup"]) {
  // The editor has handled the event by the time that `onInput` runs.
  addEventListener(type, () => setTimeout(onInput), true);
}
document.addEventListener("visibilitychange", () => {
  if (document.hidden && !isBusy) saveDraft();
});
addEventListener("beforeunload", (event) => {
  if (!isLeaving && hasUnsavedChange()) event.preventDefault();
});
// The Back button may bring this page back as it was left.
addEventListener("pageshow", (event) => event.persisted && location.reload());

exclusively(start).catch(() => say("message", WORDS.notLoaded));
