// The file that a view has open: choosing it, saving it, and noticing when something else has saved it.

import { $, ask, askName, course, fill, h, offer, refreshCourse, toast } from "./shared.js";

const POLL = 400; // milliseconds

export class OpenFile {
  name = null;
  text = "";
  disk = { text: "" }; // as last read or written
  settled = Promise.resolve(); // edits and saves, which take turns

  // `loaded(other)` is called whenever the text is replaced from disk, with whether it is another file.
  constructor(kind, bar, suggestion, loaded) {
    Object.assign(this, { kind, suggestion, loaded, view: bar.closest(".view") });
    this.menu = h("select", { ariaLabel: `Open ${kind}`, onchange: () => this.open(this.menu.value) });
    this.state = h("span.state.grow", { role: "status" });
    this.saveButton = h("button", { title: "Ctrl+S", onclick: () => this.save() }, "Save");
    this.notice = h("div.notice", { role: "alert" });
    bar.prepend(this.menu, h("button", { onclick: () => this.create() }, "New"), this.state, this.saveButton);
    bar.after(this.notice);
    $(".new", this.view).onclick = () => this.create();
    course.listeners.push(() => this.show());
    addEventListener("beforeunload", (event) => this.dirty && event.preventDefault());
    addEventListener("keydown", (event) => {
      if (this.view.hidden || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      document.activeElement.dispatchEvent(new Event("change")); // a field that is still being typed in
      if (this.name) this.save();
    });
    this.watch();
  }

  get dirty() {
    return this.text !== this.disk.text;
  }

  inTurn(work) {
    const result = this.settled.then(work);
    this.settled = result.catch(() => {});
    return result;
  }

  change(text) {
    this.text = text;
    this.show();
  }

  show() {
    const names = [...new Set([...course.files[this.kind], this.name ?? []].flat())];
    offer(this.menu, names.length ? names.map((name) => [name, name]) : [["", `No ${this.kind}s yet`]], this.name);
    const state = !this.name ? "" : this.dirty ? "Unsaved changes" : "Saved";
    if (state !== this.state.textContent) this.state.textContent = state;
    this.state.classList.toggle("dirty", this.dirty);
    this.saveButton.disabled = !this.name;
    this.view.classList.toggle("closed", !this.name);
  }

  take(disk) {
    const other = disk.name !== this.name;
    Object.assign(this, { disk, name: disk.name });
    sessionStorage[this.kind] = disk.name;
    fill(this.notice);
    this.change(disk.text);
    this.loaded(other);
  }

  mayLeave() {
    const may = !this.dirty || confirm(`Discard the unsaved changes to ${this.name}?`);
    this.show();
    return may;
  }

  async resume() {
    const names = course.files[this.kind];
    if (names.length) await this.open(names.find((name) => name === sessionStorage[this.kind]) ?? names[0]);
  }

  read(name) {
    return ask(`file?${new URLSearchParams({ name })}`);
  }

  async open(name) {
    if (name && name !== this.name && this.mayLeave()) await this.inTurn(async () => this.take(await this.read(name)));
  }

  async create(copy, suggestion = this.suggestion) {
    const made = (name) => ask("new", { name, kind: this.kind, copy });
    return this.mayLeave() && this.adopt(await askName(`New ${this.kind}`, suggestion, made));
  }

  async saveCopy() {
    const made = (name) => ask("save", { name, text: this.text });
    this.adopt(await askName("Save a copy", this.name.replace(/\.toml$/, "-2.toml"), made));
  }

  adopt(disk) {
    if (disk) this.take(disk);
    refreshCourse();
    return Boolean(disk);
  }

  // Gives whether the disk now holds the text.
  save() {
    return this.inTurn(async () => {
      try {
        this.disk = await ask("save", { name: this.name, text: this.text, stamp: this.disk.stamp });
      } catch (error) {
        if (error.status !== 409) throw error;
        this.warn();
        toast("Not saved: the file has changed on disk.", true);
        return false;
      }
      fill(this.notice);
      this.show();
      refreshCourse();
      return true;
    });
  }

  warn() {
    if (this.notice.firstChild) return;
    const load = h("button", { onclick: async () => this.take(await this.read(this.name)) }, "Discard mine and load it");
    const copy = h("button", { onclick: () => this.saveCopy() }, "Save mine as a copy");
    fill(this.notice, h("span.grow", {}, "This file has changed on disk."), copy, load);
  }

  async watch() {
    if (this.name && !this.view.hidden && !document.hidden) {
      // An editor that saves by renaming leaves no file for a moment, so a failure here is not news.
      await this.inTurn(async () => {
        const name = this.name;
        const disk = await this.read(name);
        if (name !== this.name || disk.stamp === this.disk.stamp) return;
        if (this.dirty && disk.text !== this.text) this.warn();
        else this.take(disk);
      }).catch(() => {});
    }
    setTimeout(() => this.watch(), POLL);
  }
}
