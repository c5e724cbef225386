// A question with its solution, and the controls that choose the variant.

import { $, ask, coalesced, course, fill, h, offer } from "./shared.js";

// The page's own margins suit a whole window.
const FITTED = "main { padding: 1rem 2rem 3rem } body { font-size: 1rem } h1 { font-size: 1.5em }";

export class Sheet {
  seed = 0;

  // `source()` gives the question as {use, text}, and `told(trouble)` hears how each preview went.
  constructor(place, source, told) {
    const menu = (ariaLabel) => h("select", { ariaLabel, onchange: () => this.refresh() });
    const named = (usual, values) => [["", usual], ...values.map((value) => [value, value])];
    this.cell = offer(menu("Cell"), [["", "Any case"]]);
    this.form = offer(menu("Form"), named("Usual form", course.forms));
    this.answer = offer(menu("Kind of answer"), named("Usual answer", course.answers));
    this.cell.className = "grow";
    const draw = h("button", { onclick: () => this.refresh(this.seed++) }, "New numbers");
    this.notes = h("div.notice", { role: "status" });
    // No scripts run in the frame. It is refilled in place, which keeps the reader's position.
    this.frame = h("iframe", { title: "Question and solution", sandbox: "allow-same-origin", srcdoc: "<!DOCTYPE html>" });
    const ready = new Promise((resolve) => (this.frame.onload = resolve));
    place.append(h("div.bar.variant", {}, this.cell, this.form, this.answer, draw), this.notes, this.frame);

    this.refresh = coalesced(async (overtaken) => {
      const { use, text } = source();
      const other = use !== this.use;
      if (other) this.reset(use);
      const shown = await ask("show", { use, text, seed: this.seed, answer: this.answer.value || null, ...this.choice });
      await ready;
      if (use !== source().use) return;
      const cells = Object.entries(shown.cells ?? {}).map(([name, title]) => [name, title || name]);
      if (shown.cells) offer(this.cell, [["", "Any case"], ...cells]);
      if (shown.html || this.painted !== use) this.paint(shown.html ?? "", use);
      if (shown.trouble && overtaken()) return;
      const stale = shown.trouble && $("main", this.frame.contentDocument);
      fill(this.notes, shown.notes.join(" "));
      this.frame.classList.toggle("stale", Boolean(stale));
      told(shown.trouble);
    });
  }

  get choice() {
    return { cell: this.cell.value || null, form: this.form.value || null };
  }

  reset(use) {
    Object.assign(this, { use, seed: 0 });
    offer(this.cell, [["", "Any case"]]);
  }

  paint(html, use) {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.head.append(h("style", {}, FITTED));
    const { documentElement: root, head, body } = this.frame.contentDocument;
    const top = this.painted === use ? root.scrollTop : 0;
    if (head.innerHTML !== page.head.innerHTML) head.replaceChildren(...page.head.children);
    body.replaceChildren(...page.body.children);
    Object.assign(root, { lang: page.documentElement.lang, scrollTop: top });
    this.painted = use;
  }
}
