// The rubric, score and comment controls of one answer.

import { outbox } from "./outbox.js";

const TYPING_DEBOUNCE_MILLISECONDS = 250;
const MAX_SUGGESTIONS = 5;

export function createButton(text, onClick) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
  button.addEventListener("click", onClick);
  return button;
}

export class Editor {
  answer = null;
  #comments = [];
  #gradeBeforeTyping;

  constructor(element) {
    this.items = [...element.querySelectorAll(".item")];
    this.scoreInput = element.querySelector(".score");
    this.scoreNote = element.querySelector(".score-note");
    this.error = element.querySelector(".error");
    this.commentInput = element.querySelector("textarea");
    this.suggestions = element.querySelector(".suggestions");

    for (const item of this.items) item.addEventListener("click", () => this.#toggleItem(item));
    element.querySelector(".zero")?.addEventListener("click", () => this.#setScore(0, []));
    element.querySelector(".maximum")?.addEventListener("click", () => this.#setMaximum());
    this.scoreInput?.addEventListener("focus", () => {
      this.#gradeBeforeTyping = this.answer.grade;
      this.scoreInput.select();
    });
    this.scoreInput?.addEventListener("input", () => this.#readScore());
    this.commentInput?.addEventListener("input", () => this.#setComment(this.commentInput.value));
  }

  get isValid() {
    return !this.error?.textContent;
  }

  show(answer) {
    this.answer = answer;
    outbox.restore(answer);
    if (this.scoreInput) {
      const { autoScore, extraCredit } = answer;
      const notes = [autoScore !== null && `automatic: ${autoScore}`, extraCredit && `extra credit: ${extraCredit}`];
      this.scoreNote.textContent = notes.filter(Boolean).join(", ");
      this.#renderScore();
    }
    if (this.commentInput) this.commentInput.value = answer.grade.comment;
    this.offerComments(this.#comments);
  }

  offerComments(comments) {
    this.#comments = comments;
    if (!this.suggestions || this.suggestions.contains(document.activeElement)) return;
    const typed = this.commentInput.value;
    const words = typed.toLowerCase().split(/\s+/);
    const matches = comments.filter((text) => text !== typed && words.every((word) => text.toLowerCase().includes(word)));
    const buttons = matches.slice(0, MAX_SUGGESTIONS).map((text) =>
      createButton(text, () => {
        this.commentInput.value = text;
        this.commentInput.focus();
        this.#setComment(text);
      }),
    );
    this.suggestions.replaceChildren(...buttons);
  }

  /** Apply a keyboard shortcut. Returns whether `event` was one. */
  handleKey(event) {
    const { key, code, target } = event;
    if (target === this.commentInput || this.suggestions?.contains(target)) return this.#handleCommentKey(event);
    if (target === this.scoreInput) return false;
    // `code` also finds the digits of a layout in which they need Shift.
    const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
    if (digit && this.scoreInput && !this.items.length) {
      this.scoreInput.focus();
      this.scoreInput.value = digit;
      this.#readScore();
      return true;
    }
    const action = digit
      ? () => (digit === "0" ? this.#setScore(0, []) : this.#toggleItem(this.items[digit - 1]))
      : {
          f: () => this.#setMaximum(),
          s: () => this.scoreInput?.focus(),
          c: () => this.commentInput?.focus(),
        }[key.toLowerCase()];
    if (!event.repeat) action?.();
    return Boolean(action);
  }

  #handleCommentKey({ key, target }) {
    const input = this.commentInput;
    let nextFocus;
    if (target === input) {
      if (key === "ArrowDown" && input.selectionEnd === input.value.length) nextFocus = this.suggestions.firstChild;
    } else if (key === "ArrowDown") nextFocus = target.nextSibling ?? target;
    else if (key === "ArrowUp") nextFocus = target.previousSibling ?? input;
    nextFocus?.focus();
    return Boolean(nextFocus);
  }

  #toggleItem(toggled) {
    if (!toggled) return;
    const selected = this.items.filter((item) => this.answer.grade.items.includes(item.dataset.text) !== (item === toggled));
    this.#setScore(selected.length ? sumPoints(selected) : null, selected);
  }

  #setMaximum() {
    const { maxScore } = this.answer;
    this.#setScore(maxScore, sumPoints(this.items) === maxScore ? this.items : []);
  }

  #setScore(score, items) {
    if (!this.scoreInput) return;
    if (score > this.answer.maxScore) {
      this.error.textContent = `These items add up to ${score}, above the maximum of ${this.answer.maxScore}. The score is unchanged.`;
      return;
    }
    outbox.put(this.answer, { ...this.answer.grade, score, items: items.map((item) => item.dataset.text) });
    this.#renderScore();
  }

  #readScore() {
    const text = this.scoreInput.value.trim();
    const score = text ? Number(text.replace(",", ".")) : null;
    const isValid = /^\d*[.,]?\d*$/.test(text) && score <= this.answer.maxScore;
    // An invalid score also reverts its valid prefix: typing 15 must not leave 1 saved.
    const entered = isValid ? { score, items: [] } : this.#gradeBeforeTyping;
    const grade = { ...this.answer.grade, score: entered.score, items: entered.items };
    outbox.put(this.answer, grade, TYPING_DEBOUNCE_MILLISECONDS);
    this.error.textContent = isValid ? "" : `Not saved: the score must be a number from 0 to ${this.answer.maxScore}.`;
    this.#renderItems();
  }

  #setComment(comment) {
    outbox.put(this.answer, { ...this.answer.grade, comment }, TYPING_DEBOUNCE_MILLISECONDS);
    this.offerComments(this.#comments);
  }

  #renderScore() {
    this.scoreInput.value = this.answer.grade.score ?? "";
    this.error.textContent = "";
    this.#renderItems();
  }

  #renderItems() {
    for (const item of this.items) item.ariaPressed = String(this.answer.grade.items.includes(item.dataset.text));
  }
}

function sumPoints(items) {
  return Number(items.reduce((sum, item) => sum + Number(item.dataset.points), 0).toFixed(6));
}
