// The files that wait beside the message box: picked, dropped or pasted, and kept for each thread.

const list = document.getElementById("chosen");
const picker = document.getElementById("picker");
const area = document.querySelector(".conversation");
const mostFiles = Number(picker.dataset.mostFiles);
const mostBytes = Number(picker.dataset.mostBytes);

export class ChosenFiles {
  #byThread = new Map();
  #thread = "";

  constructor(box, refused) {
    this.box = box;
    this.refused = refused;
    document.getElementById("attach").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#choose(picker.files);
      picker.value = "";
    });
    box.addEventListener("paste", (event) => {
      // A spreadsheet offers its cells as a picture too, and their text is the better half.
      const { files, types } = event.clipboardData;
      if (!files.length || (types.includes("text/html") && types.includes("text/plain"))) return;
      event.preventDefault();
      this.#choose(files);
    });
    for (const kind of ["dragover", "dragleave", "drop"]) {
      area.addEventListener(kind, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        area.classList.toggle("dropping", kind === "dragover");
        if (kind === "drop") this.#choose(event.dataTransfer.files);
      });
    }
  }

  get files() {
    return this.#byThread.get(this.#thread) ?? [];
  }

  open(thread) {
    this.#thread = thread;
    this.#show();
  }

  // The thread that was being written has been created.
  moveTo(thread) {
    this.#byThread.set(thread, this.take());
    this.open(thread);
  }

  take() {
    const { files } = this;
    this.#set([]);
    return files;
  }

  putBack(thread, files) {
    this.#byThread.set(thread, [...files, ...(this.#byThread.get(thread) ?? [])]);
    this.#show();
  }

  #choose(offered) {
    const files = [...this.files];
    const problems = [];
    for (const file of offered) {
      if (file.size > mostBytes) problems.push(`${file.name} is over ${mostBytes / 1e6} MB.`);
      else if (files.length < mostFiles) files.push(file);
      else problems.push(`${file.name} is left out: a message can have ${mostFiles} files.`);
    }
    this.#set(files);
    this.refused(problems.join(" "));
    this.box.focus();
  }

  #set(files) {
    this.#byThread.set(this.#thread, files);
    this.#show();
  }

  #show() {
    list.replaceChildren(...this.files.map((file) => this.#chip(file)));
    list.hidden = !this.files.length;
  }

  #chip(file) {
    const chip = document.getElementById("chosen-file").content.cloneNode(true);
    chip.querySelector(".title").textContent = file.name;
    const remove = chip.querySelector("button");
    remove.ariaLabel = `Remove ${file.name}`;
    remove.addEventListener("click", () => {
      this.#set(this.files.filter((other) => other !== file));
      this.box.focus();
    });
    return chip;
  }
}
