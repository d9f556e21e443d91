// Routing, keyboard dispatch, the save status and the smaller views.

import { createButton, Editor } from "./editor.js";
import { outbox } from "./outbox.js";
import { QuestionView } from "./question.js";
import { fetchView, postJson, showFailure } from "./requests.js";

const main = document.querySelector("main");
let controller = new AbortController();
let view = null;
let renderedConflicts = "";

// Each function attaches behaviour to the server's HTML, and may return a handler of shortcuts.
const mountFunctions = {
  questions: () => main.querySelector(".incomplete")?.focus(),
  question: (query, signal) => new QuestionView(query, signal),
  students: mountStudents,
  notebook: mountNotebook,
  review: mountReviewQueue,
};

async function loadView() {
  controller.abort();
  const { signal } = (controller = new AbortController());
  const route = location.hash.slice(1);
  const [name, search] = (route || "questions").split("?");
  view = null;
  main.inert = true;
  try {
    await outbox.flush();
    const html = await fetchView(route || name);
    if (signal.aborted) return;
    showFailure(null);
    main.innerHTML = html;
    main.inert = false;
    const firstIncomplete = main.querySelector(".incomplete");
    if (!route && firstIncomplete) return location.replace(firstIncomplete.href);
    const tab = { question: "questions", notebook: "students" }[name] ?? name;
    for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
    scrollTo(0, 0);
    view = mountFunctions[name](new URLSearchParams(search), signal);
  } catch (error) {
    showFailure(error);
  }
}

function mountStudents() {
  const normalize = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const search = main.querySelector("#search");
  search.focus();
  search.addEventListener("input", () => {
    const words = normalize(search.value).split(/\s+/);
    for (const row of main.querySelectorAll(".row")) {
      row.hidden = !words.every((word) => normalize(row.dataset.student).includes(word));
    }
  });
  search.addEventListener("keydown", ({ key }) => key === "Enter" && main.querySelector(".row[href]:not([hidden])")?.click());
}

function mountNotebook() {
  const editors = new Map();
  for (const element of main.querySelectorAll(".editor")) {
    editors.set(element, new Editor(element));
    editors.get(element).show(JSON.parse(element.dataset.answer));
  }
  for (const button of main.querySelectorAll(".jump")) {
    const { scoreInput } = [...editors.values()].find(({ answer }) => answer.id === button.dataset.target);
    button.addEventListener("click", () => scoreInput.focus());
  }
  return { handleKey: (event) => editors.get(event.target.closest(".editor"))?.handleKey(event) };
}

function mountReviewQueue() {
  for (const button of main.querySelectorAll("[data-decision]")) {
    const request = { ...button.closest(".review").dataset, decision: button.dataset.decision };
    button.addEventListener("click", () => postJson("review", request).then(loadView, showFailure));
  }
}

function renderSaveStatus() {
  const status = document.querySelector("#save-status");
  const unsavedCount = outbox.entries.size;
  const [text, state] = outbox.conflicts.size
    ? ["Not saved", "none"]
    : unsavedCount && outbox.failure
      ? [`Not saved (${unsavedCount}), retrying`, "none"]
      : unsavedCount
        ? ["Saving…", "part"]
        : ["Saved", "full"];
  Object.assign(status, { textContent: text, className: `pill ${state}`, title: outbox.failure });

  const messages = [...outbox.conflicts].map(([id, error]) => [id, describeConflict(outbox.entries.get(id), error)]);
  if (JSON.stringify(messages) === renderedConflicts) return;
  renderedConflicts = JSON.stringify(messages);
  document.querySelector("#conflicts").replaceChildren(...messages.map(([id, message]) => createConflict(id, message)));
}

function describeConflict(entry, error) {
  const describe = ({ score, comment }) => `${score ?? "no score"}${comment && ` (“${comment}”)`}`;
  const stored = error.stored ? ` Saved: ${describe(error.stored)}.` : "";
  return `Not saved: ${entry.label}. ${error.message}${stored} Yours: ${describe(entry.grade)}.`;
}

function createConflict(id, message) {
  const banner = Object.assign(document.createElement("div"), { className: "verdict none", textContent: message });
  const { stored } = outbox.conflicts.get(id);
  const discard = () => {
    outbox.discard(id);
    loadView();
  };
  banner.append(createButton(stored ? "Keep the saved grade" : "Discard mine and reload", discard));
  if (stored) banner.append(createButton("Replace it with mine", () => outbox.overwrite(id)));
  return banner;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") event.target.blur();
  else if (view?.handleKey(event)) event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (!outbox.entries.size) return;
  outbox.flushOnExit();
  event.preventDefault();
});
addEventListener("pagehide", () => outbox.flushOnExit());
addEventListener("hashchange", loadView);
outbox.addEventListener("change", renderSaveStatus);
renderSaveStatus();
loadView();
