// The message box: each person's drafts, and sending messages in the order they were entered.

import { ChosenFiles } from "./chat-files.js";
import { request, threadPath } from "./chat-server.js";
import { browserZone } from "./chat-times.js";

const form = document.getElementById("composer");
const box = document.getElementById("text");
const draftKey = (thread) => `draft ${form.dataset.person} ${thread}`;
const lines = (...texts) => texts.filter(Boolean).join("\n");

export class Composer {
  #place; // { thread }, shared by the messages written there, since the first creates a new one
  #queue = [];
  #failed;
  #chosen;
  #timezone = browserZone;

  constructor(listener) {
    this.listener = listener;
    this.#chosen = new ChosenFiles(box, (message) => listener.failed({ message }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    box.addEventListener("input", () => this.#changed());
    window.addEventListener("pagehide", () => this.#putBack());
  }

  open(thread) {
    if (!thread || thread !== this.#place?.thread) this.#place = { thread };
    box.value = sessionStorage.getItem(draftKey(thread)) ?? "";
    this.#chosen.open(thread);
    this.#changed();
  }

  send(text, files = [], key = crypto.getRandomValues(new Uint32Array(4)).join()) {
    this.listener.sending();
    if (this.#queue.push({ text, files, key, place: this.#place }) === 1) return this.#sendAll();
  }

  #submit() {
    let text = box.value;
    let files = this.#chosen.take();
    if (!text.trim() && !files.length) return;
    box.value = "";
    this.#changed();
    // A message that failed may still have arrived. With the same key it cannot arrive twice.
    const failed = this.#failed;
    const isAgain =
      failed?.place.thread === this.#place.thread &&
      `${text}\n`.startsWith(`${failed.text}\n`) &&
      failed.files.every((file) => files.includes(file));
    if (isAgain) {
      this.send(failed.text, failed.files, failed.key);
      files = files.filter((file) => !failed.files.includes(file));
      text = text.slice(failed.text.length + 1);
      this.#failed = undefined;
    }
    if (text.trim() || files.length) this.send(text, files);
  }

  async #sendAll() {
    form.ariaBusy = "true";
    try {
      while (this.#queue.length) {
        await this.#post(this.#queue[0]);
        this.#queue.shift();
      }
    } catch (error) {
      this.#failed = this.#queue[0];
      this.#putBack();
      this.listener.failed(error);
    } finally {
      form.ariaBusy = null;
    }
  }

  async #post({ text, files, key, place }) {
    if (!place.thread) {
      place.thread = (await this.#withZone("/api/threads", {})).id;
      if (place === this.#place) {
        sessionStorage.removeItem(draftKey(""));
        this.#chosen.moveTo(place.thread);
        this.#changed();
        this.listener.created(place.thread);
      }
    }
    const path = `/api${threadPath(place.thread)}`;
    const upload = (file) => request("POST", `${path}/files?name=${encodeURIComponent(file.name)}`, file);
    const ids = (await Promise.all(files.map(upload))).map(({ id }) => id);
    await this.#withZone(`${path}/messages`, { text, files: ids }, { "Idempotency-Key": key });
  }

  // A zone that the server does not know must not keep anyone from writing.
  async #withZone(path, body, headers) {
    const timezone = this.#timezone;
    try {
      return await request("POST", path, { ...body, timezone }, headers);
    } catch (error) {
      if (!timezone || error.status !== 400 || !error.message.includes("timezone")) throw error;
      this.#timezone = undefined;
      return this.#withZone(path, body, headers);
    }
  }

  // What could not be sent becomes a draft again, ahead of anything typed since.
  #putBack() {
    for (const { text, files, place } of this.#queue.splice(0).reverse()) {
      this.#chosen.putBack(place.thread, files);
      const key = draftKey(place.thread);
      sessionStorage.setItem(key, lines(text, sessionStorage.getItem(key)));
    }
    box.value = sessionStorage.getItem(draftKey(this.#place.thread)) ?? "";
    this.#changed();
  }

  #changed() {
    const key = draftKey(this.#place.thread);
    if (box.value) sessionStorage.setItem(key, box.value);
    else sessionStorage.removeItem(key);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  }
}
