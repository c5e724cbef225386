// An exam. Its text is the only state: each control asks the server for an edit, and shows the outline that comes back.

import { building } from "./building.js";
import { Editor } from "./editor.js";
import { OpenFile } from "./file.js";
import { drawRuns, setValue, valueOf } from "./outline.js";
import { pages } from "./pages.js";
import { $, $$, ask, coalesced, counted, course, fill, grouped, h, offer, tabs, toast } from "./shared.js";

export function compose() {
  let outline = { runs: [] };
  let history = [];
  const file = new OpenFile("exam", $("#exam-bar"), "midterm.toml", (other) => {
    history = [];
    if (other) build.reset();
    refresh();
  });
  const undo = h("button", { disabled: true, onclick: () => file.inTurn(() => retype(history.pop() ?? file.text)) }, "Undo");
  $("#exam-bar").append(undo);
  const open = tabs($("#exam-tabs"), (name) => $$("#compose .panel").forEach((one) => (one.hidden = one.id !== `exam-${name}`)));
  const typed = (text) => {
    history = []; // the editor has its own undo
    retype(text);
  };
  const editor = new Editor($("#exam-text"), $("#exam-trouble"), "Exam file", typed, () => open("text"));
  const preview = pages(file, (trouble) => editor.mark(outline.trouble ?? trouble));
  const build = building(file, edit);

  function retype(text) {
    file.change(text);
    refresh();
  }

  const refresh = coalesced(async () => {
    const { name, text } = file;
    editor.text = text;
    const answer = await ask("exam", { name, text });
    if (text === file.text && name === file.name) show(answer.outline);
  });

  function edit(...edits) {
    return file.inTurn(async () => {
      const { name, text } = file;
      const answer = await ask("exam", { name, text, edits }).catch((error) => {
        show(outline); // which puts the refused value back
        throw error;
      });
      if (text !== file.text) return;
      if (answer.text !== text) history.push(text);
      file.change(answer.text);
      editor.text = answer.text;
      show(answer.outline);
    });
  }

  function show(next) {
    outline = next;
    undo.disabled = !history.length;
    editor.mark(outline.trouble);
    for (const button of $$("#exam-tabs button")) button.disabled = !outline.settings && button.value !== "text";
    const size = outline.runs.flatMap(([, rows]) => rows).length;
    $("#total").textContent = outline.points ? counted(outline.points, "point") : "";
    if (outline.trouble) preview.outdate();
    else if (!$("#compose").hidden) preview.refresh(size);
    if (!outline.settings) return open("text");
    drawRuns($("#runs"), outline.runs, edit);
    for (const input of $$("#compose [name]")) {
      setValue(input, input.name.split(".").reduce((table, key) => table[key], outline.settings));
    }
    for (const select of $$("#conventions select")) select.describe();
    build.show(outline);
  }

  function convention([name, options]) {
    const pairs = options.map(([option]) => [option, option]);
    const select = offer(h("select", { name: `conventions.${name}` }), [["", `${pairs[0][0]} (default)`], ...pairs]);
    const says = h("span.hint");
    const descriptions = Object.fromEntries(options);
    // The one piece of markup that is set directly. It is exgen's own, and holds maths.
    select.describe = () => (says.innerHTML = descriptions[select.value] ?? options[0][1]);
    return h("div", {}, h("label", {}, name.replaceAll("_", " "), select), says);
  }

  function listQuestions() {
    const group = ([label, cards]) => h("optgroup", { label }, cards.map((card) => new Option(card.title, card.use)));
    fill($("#addable"), new Option("Choose a question…", ""), grouped(course.cards).map(group));
  }

  fill($("#conventions"), Object.entries(course.conventions).map(convention));
  for (const input of $$("#compose [name]")) {
    input.onchange = () => input.reportValidity() && edit({ do: "set", at: input.name.split("."), value: valueOf(input) });
  }
  $("#adding").onsubmit = (event) => {
    event.preventDefault();
    edit({ do: "add", use: $("#addable").value });
    $("#addable").value = "";
  };
  $("#add-section").onclick = () => edit({ do: "section", title: `Part ${outline.runs.length}` });
  course.listeners.push(listQuestions);
  listQuestions();

  async function add(entry) {
    if (!file.name && !(await file.create())) return;
    await edit({ do: "add", ...entry });
    toast(`Added to ${file.name}, which is not saved yet.`);
  }

  // One of its questions may have been edited meanwhile.
  return { file, add, enter: () => file.name && refresh() };
}
