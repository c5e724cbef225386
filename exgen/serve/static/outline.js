// The list of an exam's sections and questions, and the controls that stand for keys of its file.

import { $$, course, fill, h, offer } from "./shared.js";

export function valueOf(input) {
  if (input.type === "checkbox") return input.checked || null;
  const numeric = "number" in input.dataset && /^-?\d*\.?\d+$/.test(input.value.trim());
  return numeric ? Number(input.value) : input.value || null;
}

// A control holds one value, so a list is shown, and left to the file's text.
export function setValue(input, value) {
  const listed = Array.isArray(value);
  const text = listed ? value.join(", ") : String(value ?? "");
  input.disabled = listed;
  input.title = listed ? "This is a list. Change it under File." : "";
  if (input.type === "checkbox") return (input.checked = value);
  if (input.options && ![...input.options].some((option) => option.value === text)) input.add(new Option(text, text));
  const typing = input === document.activeElement && !input.options && input.shown === text;
  if (!typing) input.value = text;
  input.shown = text;
}

const alone = ({ at, title, cells, entry }) => [at, title, cells, entry.use];

// The list is rebuilt only when its shape changes, so that a field keeps the focus.
export function drawRuns(place, runs, edit) {
  const shape = JSON.stringify(runs.map(([, rows]) => rows.map(alone)));
  if (shape !== place.shape) fill(place, new Drawing(place, runs, edit).elements);
  place.shape = shape;
  const rows = runs.flatMap(([, rows]) => rows);
  $$(".section input", place).forEach((input, index) => setValue(input, runs[index + 1][0]));
  $$(".question", place).forEach((element, index) => {
    const { entry, worth, at_fault } = rows[index];
    for (const input of $$("[data-key]", element)) setValue(input, entry[input.dataset.key]);
    $$("input", element)[0].placeholder = worth ? Number(worth) : "";
    element.classList.toggle("faulty", at_fault);
  });
}

class Drawing {
  constructor(place, runs, edit) {
    Object.assign(this, { place, runs, edit, number: 0 });
    this.elements = runs.map(([title, rows], run) => [title !== null && this.section(run), rows.map((row) => this.question(row, run))]);
    if (runs.length === 1 && !this.number) {
      this.elements = h("p.hint", {}, "No questions yet. Choose one below, or look through them under Browse.");
    }
  }

  // Run 0 is the questions outside any section.
  address(run, index) {
    return run ? ["section", run - 1, "question", index] : ["question", index];
  }

  // The places in this drawing are stale once one of these is on its way, so a double click acts once.
  async rearrange(change, landing, label) {
    if (this.busy) return;
    this.busy = true;
    await this.edit(change).finally(() => (this.busy = false));
    const buttons = $$("button", $$(".section, .question", this.place).find((one) => one.at === String(landing)) ?? this.place);
    (buttons.find((button) => button.title === label && !button.disabled) ?? buttons.find((button) => !button.disabled))?.focus();
  }

  // `up` and `down` are each [to, where it then is], or false.
  buttons(at, name, up, down) {
    const button = (sign, title, change, landing) =>
      h("button.icon", { title, ariaLabel: `${title}: ${name}`, disabled: !landing, onclick: () => this.rearrange(change, landing, title) }, sign);
    return [
      button("↑", "Move up", { do: "move", at, to: up[0] }, up[1]),
      button("↓", "Move down", { do: "move", at, to: down[0] }, down[1]),
      button("×", "Remove", { do: "remove", at }, at),
    ];
  }

  control(input, at, key) {
    input.dataset.key = key;
    input.onchange = () => this.edit({ do: "set", at: [...at, key], value: key === "title" ? input.value : valueOf(input) });
    return input;
  }

  section(run) {
    const nth = (run) => ["section", run - 1];
    const title = this.control(h("input.grow", { ariaLabel: `Title of section ${run}`, maxLength: 200 }), nth(run), "title");
    const up = run > 1 && [nth(run - 1), nth(run - 1)];
    const down = run + 1 < this.runs.length && [nth(run + 2), nth(run + 1)];
    return h("div.section.line", { at: String(nth(run)) }, title, this.buttons(nth(run), `section ${run}`, up, down));
  }

  question({ at, title, cells, entry }, run) {
    const [index, number] = [at.at(-1), ++this.number];
    const twice = (address) => [address, address];
    const up = index ? twice(this.address(run, index - 1)) : run > 0 && twice(this.address(run - 1, this.runs[run - 1][1].length));
    const down = index + 1 < this.runs[run][1].length
      ? [this.address(run, index + 2), this.address(run, index + 1)]
      : run + 1 < this.runs.length && twice(this.address(run + 1, 0));
    const named = Object.entries(cells).map(([name, title]) => [name, title || name]);
    const usual = named.length > 1 ? `First case: ${named[0][1]}` : "Usual case";
    const cases = [["", usual], ...named, ["any", "One case, varying by student"], ["all", "Every case"], ["none", "Unconstrained"]];
    const forms = [["", "Usual form"], ...course.forms.map((form) => [form, form])];
    const cell = this.control(offer(h("select.grow", { ariaLabel: `Cell of ${title}` }), cases), at, "cell");
    const form = this.control(offer(h("select", { ariaLabel: `Form of ${title}` }), forms), at, "form");
    const points = this.control(h("input", { ariaLabel: `Points for ${title}`, inputMode: "decimal" }), at, "points");
    points.dataset.number = "";
    const heading = h("div.line", {}, h("span.number", {}, String(number)), h("b.grow", { title: entry.use }, title), this.buttons(at, title, up, down));
    return h("div.question", { at: String(at) }, heading, h("div.line", {}, cell, form, h("label", {}, points, "points")));
  }
}
