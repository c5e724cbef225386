// A question's file beside its solution.

import { Editor } from "./editor.js";
import { OpenFile } from "./file.js";
import { $, fill, follow, h } from "./shared.js";
import { Sheet } from "./sheet.js";

const GRACE = 350; // milliseconds before a half-typed line counts as an error

export function write() {
  let complaint;
  const file = new OpenFile("question", $("#question-bar"), "my-question.toml", () => {
    editor.text = file.text;
    changed();
  });
  const editor = new Editor($("#question-text"), $("#question-trouble"), "Question file", (text) => {
    file.change(text);
    changed();
  });
  const sheet = new Sheet($("#write-sheet"), () => ({ use: file.name, text: file.text }), (trouble) => {
    clearTimeout(complaint);
    complaint = setTimeout(() => editor.mark(trouble), trouble ? GRACE : 0);
  });

  // A verdict is about the text that was checked, so it goes when that does.
  function changed() {
    clearTimeout(complaint);
    if (!$("#check").disabled) fill($("#verdict"));
    sheet.refresh();
  }

  $("#check").onclick = async () => {
    const { name, text } = file;
    $("#check").disabled = true;
    const report = await follow("check", { name, text }, $("#verdict")).finally(() => ($("#check").disabled = false));
    if (!report) return;
    const summary = h("summary", {}, report.summary, text !== file.text && " The text has changed since.");
    const faults = h("ul", {}, [...new Set(report.faults)].map((fault) => h("li", {}, fault)));
    const table = h("pre", { tabIndex: 0 }, report.text);
    fill($("#verdict"), h(report.ok ? "details.good" : "details.bad", { open: !report.ok }, summary, !report.ok && faults, table));
  };
  return { file, enter() {} };
}
