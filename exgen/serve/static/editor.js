// A plain text area, which brings undo and input methods with it, lying over a coloured copy of its text.

import { explained, fill, h } from "./shared.js";

const TOKENS = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>'''[^]*?(?:'{3,5}|(?![^]))|"""(?:\\[^]|[^\\])*?(?:"{3,5}|(?![^]))|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?)/,
    /(?<table>^\[\[?[A-Za-z"'][^\]\n]*\]\]?)/,
    /(?<key>^[\w.-]+(?= *=))/,
    /(?<number>(?<![\w.])-?\d[\d.]*|\btrue\b|\bfalse\b)/,
  ].map((pattern) => pattern.source).join("|"),
  "gm",
);

function coloured(text) {
  const lines = [h("div")];
  function add(piece, kind) {
    piece.split("\n").forEach((part, index) => {
      if (index) lines.push(h("div"));
      if (part) lines.at(-1).append(kind ? h(`span.${kind}`, {}, part) : part);
    });
  }
  let end = 0;
  for (const token of text.matchAll(TOKENS)) {
    add(text.slice(end, token.index));
    add(token[0], Object.keys(token.groups).find((kind) => token.groups[kind]));
    end = token.index + token[0].length;
  }
  add(text.slice(end));
  return lines;
}

export class Editor {
  // `reveal` brings the editor into view, when someone follows an error to its line.
  constructor(place, troublePlace, label, typed, reveal = () => {}) {
    this.area = h("textarea", { ariaLabel: label, spellcheck: false, autocapitalize: "off" });
    this.copy = h("div.copy", { ariaHidden: true });
    Object.assign(this, { troublePlace, reveal });
    place.append(h("div.editor.scrolls", {}, h("div", {}, this.copy, this.area)));
    this.area.oninput = () => {
      this.paint();
      typed(this.area.value);
    };
  }

  set text(text) {
    if (text === this.area.value) return;
    const caret = this.area.selectionStart;
    this.area.value = text;
    this.area.setSelectionRange(caret, caret);
    this.paint();
  }

  paint() {
    this.copy.replaceChildren(...coloured(this.area.value));
    const line = this.trouble?.line && this.copy.children[Math.min(this.trouble.line, this.copy.children.length) - 1];
    if (!line) return;
    line.className = "faulty";
    line.dataset.says = this.trouble.cause;
  }

  mark(trouble) {
    if (JSON.stringify(trouble) === JSON.stringify(this.trouble)) return;
    this.trouble = trouble;
    this.area.ariaInvalid = Boolean(trouble);
    const go = trouble?.line && h("button", { onclick: () => this.goTo(trouble.line) }, "Go to line");
    fill(this.troublePlace, go, trouble && explained(trouble));
    this.paint();
  }

  goTo(line) {
    this.reveal();
    const end = this.area.value.split("\n").slice(0, line).join("\n").length;
    this.area.setSelectionRange(end, end);
    this.area.focus({ preventScroll: true });
    this.copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }
}
