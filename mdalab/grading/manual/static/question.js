// Grading by question. The next ungraded answer is reserved and fetched ahead of time.

import { Editor } from "./editor.js";
import { outbox } from "./outbox.js";
import { postJson, showFailure } from "./requests.js";

const RENEWAL_MILLISECONDS = 20_000;
const client = crypto.randomUUID();
let showNames = false;

const select = (selector) => document.querySelector(selector);

export class QuestionView {
  #editor = new Editor(select(".editor"));
  #next = null;
  #scores = new Map(); // by answer id, in display order
  #unavailableIds = new Set();
  #visitedIds = [];
  #figureHtml = "";
  #requestCount = 0;
  #isLoading = false;

  /** `signal` aborts when another view replaces this one. */
  constructor(query, signal) {
    this.question = query.get("id");
    this.signal = signal;
    select("#next").addEventListener("click", () => this.#advance());
    select("#previous").addEventListener("click", () => this.#step(-1));
    select("#following").addEventListener("click", () => this.#step(1));
    select("#strip").addEventListener("click", ({ target }) => target.dataset.id && this.#open(target.dataset.id));
    select("#show-names").checked = showNames;
    select("#show-names").addEventListener("change", ({ target }) => {
      showNames = target.checked;
      this.#open(this.#editor.answer.id);
    });
    select("#share-rubric")?.addEventListener("change", ({ target }) =>
      postJson("share-rubric", { question: this.question, isShared: target.checked }).catch((error) => {
        target.checked = !target.checked;
        showFailure(error);
      }),
    );
    outbox.addEventListener("saved", ({ detail }) => this.#recordScore(detail), { signal });

    const timer = setInterval(() => this.#isLoading || this.#prefetch(), RENEWAL_MILLISECONDS);
    const release = () => navigator.sendBeacon("release", JSON.stringify({ client }));
    addEventListener("pagehide", release, { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      release();
    });
    this.#open(query.get("answer"), { isFirst: true });
  }

  handleKey(event) {
    const { key, target } = event;
    if (this.#isLoading || !this.#editor.answer) return false;
    if (this.#editor.handleKey(event)) return true;
    if (key === "Enter") {
      if (event.shiftKey || target.matches("a, .suggestions button, #conflicts button, #previous, #following")) return false;
      if (!event.repeat) this.#advance();
      return true;
    }
    if (target.matches(".score, textarea")) return false;
    const action = {
      arrowleft: () => this.#step(-1),
      arrowright: () => this.#step(1),
      b: () => this.#visitedIds.length > 1 && this.#editor.isValid && this.#open(this.#visitedIds.splice(-2)[0]),
      n: () => select("#notebook-link").click(),
    }[key.toLowerCase()];
    action?.();
    return Boolean(action);
  }

  #advance() {
    if (!this.#editor.isValid) return;
    if (!this.#next) return this.#open(this.#editor.answer.id, { useNext: true });
    this.#show(this.#next);
    this.#prefetch();
  }

  #step(offset) {
    const ids = [...this.#scores.keys()];
    const id = ids[ids.indexOf(this.#editor.answer.id) + offset];
    if (id && this.#editor.isValid) this.#open(id);
  }

  /** Load and show the answer `id`, or with `useNext` the first ungraded answer after it. */
  async #open(id, { isFirst = false, useNext = false } = {}) {
    this.#setLoading(true);
    this.#requestCount++; // discards a prefetch that is in progress
    await outbox.flush();
    try {
      let response = await this.#reserve(id);
      if (response && isFirst && !response.current && response.scores.length) {
        response = await this.#reserve(response.scores[0][0]);
      }
      if (!response) return;
      const answer = useNext ? response.next : response.current;
      if (!answer) return void (location.hash = "questions");
      this.#show(answer);
      if (useNext) this.#prefetch();
      else this.#next = response.next;
    } catch (error) {
      showFailure(error);
    } finally {
      if (!this.signal.aborted) this.#setLoading(false);
    }
  }

  async #prefetch() {
    if (this.signal.aborted || !this.#editor.answer) return;
    const response = await this.#reserve(this.#editor.answer.id).catch(showFailure);
    if (response) this.#next = response.next;
  }

  /** Resolves to null if a later request or another view has superseded this request. */
  async #reserve(answer) {
    const requestNumber = ++this.#requestCount;
    const unsaved = [...outbox.entries.keys()];
    const response = await postJson("reserve", { client, question: this.question, answer, unsaved, showNames });
    if (requestNumber !== this.#requestCount || this.signal.aborted) return null;
    showFailure(null);
    const previousScores = this.#scores;
    this.#scores = new Map(response.scores);
    // The response may predate the saves that were in progress when it was requested.
    for (const id of [...unsaved, this.#editor.answer?.id]) {
      if (this.#scores.get(id) === null) this.#scores.set(id, previousScores.get(id) ?? null);
    }
    this.#unavailableIds = new Set(response.unavailable);
    this.#editor.offerComments(response.comments);
    this.#renderProgress();
    return response;
  }

  #show(answer) {
    document.activeElement.blur();
    this.#next = null;
    this.#editor.show(answer);
    if (this.#visitedIds.at(-1) !== answer.id) this.#visitedIds.push(answer.id);
    select("#answer").innerHTML = answer.html; // sanitised by the server
    select("#answer").dataset.id = answer.id;
    select("#answer").scrollTop = 0;
    if (answer.figureHtml !== this.#figureHtml) select("#figures").innerHTML = this.#figureHtml = answer.figureHtml;
    const owner = answer.student ? { student: answer.student, lab: this.question.split("/")[0] } : {};
    select("#notebook-link").href = `#notebook?${new URLSearchParams({ answer: answer.id, ...owner })}`;
    const number = [...this.#scores.keys()].indexOf(answer.id) + 1;
    select("#answer-title").textContent = [`Answer ${number}`, answer.student].filter(Boolean).join(" · ");
    answer.label = `${select("h1").textContent.trim()} (answer ${number})`;
    history.replaceState(null, "", `#question?${new URLSearchParams({ id: this.question, answer: answer.id })}`);
    scrollTo(0, 0);
    this.#renderProgress();
  }

  #recordScore({ id, grade }) {
    if (!this.#scores.has(id)) return;
    const { answer } = this.#editor;
    this.#scores.set(id, grade.score ?? (answer?.id === id ? answer.autoScore : null));
    this.#renderProgress();
  }

  #setLoading(isLoading) {
    select("#grading").inert = this.#isLoading = isLoading;
  }

  #renderProgress() {
    const { answer } = this.#editor;
    const strip = select("#strip");
    const scores = [...this.#scores];
    if (strip.childElementCount !== scores.length) strip.replaceChildren(...scores.map(() => document.createElement("i")));
    strip.classList.toggle("dense", scores.length > 120);
    [...strip.children].forEach((segment, index) => {
      const [id, score] = scores[index];
      const state = score === null ? (this.#unavailableIds.has(id) ? "reserved" : "ungraded") : "scored";
      const className = id === answer?.id ? `${state} current` : state;
      if (segment.className !== className) segment.className = className;
      if (segment.dataset.id !== id) segment.dataset.id = id;
    });
    select("#progress").textContent = `${scores.filter(([, score]) => score !== null).length} of ${scores.length} graded`;
    select("#reserved").hidden = !this.#unavailableIds.has(answer?.id);
  }
}
