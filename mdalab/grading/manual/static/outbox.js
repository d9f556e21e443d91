// The entries that the server has not confirmed. Each stays in localStorage until it is saved.

import { describeError, postJson } from "./requests.js";

const STORAGE_PREFIX = `mdalab:${location.pathname}:`;
const RETRY_MILLISECONDS = 1000;
const MAX_UNCONFIRMED_GRADES = 4;

/** Dispatches "change" when its state changes, and "saved" after each confirmed entry. */
class Outbox extends EventTarget {
  entries = new Map(); // by answer id
  conflicts = new Map(); // the server's rejection of an entry, by answer id
  failure = ""; // why the last attempt must be retried
  #flushing = null;
  #timer;

  constructor() {
    super();
    for (const [key, value] of Object.entries(localStorage)) {
      if (key.startsWith(STORAGE_PREFIX)) this.entries.set(key.slice(STORAGE_PREFIX.length), JSON.parse(value));
    }
  }

  /** Set the grade of `answer`, and send it after `delay` milliseconds. */
  put(answer, grade, delay = 0) {
    const { id, label, version } = answer;
    if (this.entries.get(id)?.version !== version) {
      this.entries.set(id, { id, label, version, expected: [answer.grade] });
      this.conflicts.delete(id);
    }
    answer.grade = this.entries.get(id).grade = grade;
    this.#persist(id);
    this.#schedule(delay);
  }

  /** Replace the stored grade of `answer` with its unsaved one, if any. */
  restore(answer) {
    const entry = this.entries.get(answer.id);
    if (entry?.version === answer.version) answer.grade = entry.grade;
  }

  discard(id) {
    this.entries.delete(id);
    this.conflicts.delete(id);
    this.#persist(id);
  }

  overwrite(id) {
    this.entries.get(id).expected = [this.conflicts.get(id).stored];
    this.conflicts.delete(id);
    this.#persist(id);
    return this.flush();
  }

  /** Resolves when every entry is saved or in conflict, or an attempt has failed. */
  flush() {
    this.#flushing ??= this.#sendAll().finally(() => (this.#flushing = null));
    return this.#flushing;
  }

  /** Send every entry with requests that outlive the page. */
  flushOnExit() {
    for (const entry of this.#listSendable()) this.#send(entry, { keepalive: true, signal: null });
  }

  #listSendable() {
    return [...this.entries.values()].filter((entry) => !this.conflicts.has(entry.id));
  }

  async #sendAll() {
    for (let entry; (entry = this.#listSendable()[0]); ) {
      await this.#send(entry);
      if (this.failure) return this.#schedule(RETRY_MILLISECONDS);
    }
  }

  async #send(entry, options) {
    const { id, grade } = entry;
    // A grade whose response is lost may be stored, so it must not count as another grader's.
    const [confirmed, ...unconfirmed] = entry.expected;
    if (unconfirmed.at(-1) !== grade) unconfirmed.push(grade);
    entry.expected = [confirmed, ...unconfirmed.slice(-MAX_UNCONFIRMED_GRADES)];
    this.#persist(id);
    try {
      await postJson("save", entry, options);
      this.failure = "";
      entry.expected = [grade];
      if (entry.grade === grade && this.entries.get(id) === entry) this.entries.delete(id);
      this.dispatchEvent(new CustomEvent("saved", { detail: { id, grade } }));
    } catch (error) {
      const isRejected = [400, 404, 409].includes(error.status);
      if (isRejected) this.conflicts.set(id, error);
      this.failure = isRejected ? "" : describeError(error);
    }
    this.#persist(id);
  }

  #schedule(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #persist(id) {
    const entry = this.entries.get(id);
    if (entry) localStorage.setItem(STORAGE_PREFIX + id, JSON.stringify(entry));
    else localStorage.removeItem(STORAGE_PREFIX + id);
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();
