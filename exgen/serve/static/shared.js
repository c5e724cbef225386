// Talking to the server, and making elements. Text only ever enters the page as text nodes.

const token = new URLSearchParams(location.search).get("token");

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const counted = (count, noun) => `${Number(count).toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const link = (path, query = {}) => `/api/${path}?${new URLSearchParams({ ...query, token })}`;

// h("a.button", {href}, "Text"). Children that are false or empty are left out.
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  fill(element, ...children);
  return Object.assign(element, properties);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

// A menu of [value, label] pairs. It is left alone if they have not changed, since it may be open.
export function offer(select, pairs, value = select.value) {
  const key = JSON.stringify(pairs);
  if (select.offered !== key) fill(select, pairs.map(([value, label]) => new Option(label, value)));
  select.offered = key;
  select.selectedIndex = Math.max(0, pairs.findIndex((pair) => pair[0] === value));
  return select;
}

export class Refusal extends Error {
  constructor(trouble, status) {
    super(trouble.cause);
    Object.assign(this, { trouble, status });
  }
}

export async function ask(path, body, method = body === undefined ? "GET" : "POST") {
  const options = { method, headers: { "X-Token": token }, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal({ cause: "exgen serve has stopped", remedy: "Copy any unsaved text, then start it again." });
  });
  const answer = await response.json().catch(() => ({ trouble: { cause: response.statusText } }));
  if (!response.ok) throw new Refusal(answer.trouble, response.status);
  return answer;
}

// Runs `work` one call at a time. Calls made meanwhile become a single further one, so typing builds no queue.
export function coalesced(work) {
  let running = null;
  let again = false;
  async function loop() {
    try {
      do {
        again = false;
        await work(() => again);
      } while (again);
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= loop());
  };
}

export function explained({ file, field, line, cause, remedy }) {
  const place = [line ? `Line ${line}` : file, field].filter(Boolean).join(" · ");
  return [place && h("b", {}, place), h("span", {}, cause), remedy && h("small", {}, remedy)];
}

export function toast(content, bad = false) {
  const note = h(bad ? "div.trouble" : "div", {}, content);
  fill($("#toast"), note);
  setTimeout(() => note.remove(), bad ? 9000 : 3000);
}

// A row of buttons of which one is pressed. Returns a function that presses one.
export function tabs(group, changed) {
  function choose(value) {
    for (const button of $$("button", group)) button.ariaPressed = button.value === value;
    changed(value);
  }
  for (const button of $$("button", group)) button.onclick = () => choose(button.value);
  choose($("button", group).value);
  return choose;
}

// Asks for a file's name until `use` accepts it. Gives what `use` returns, or nothing if cancelled.
export function askName(title, suggestion, use) {
  const input = h("input", { value: suggestion, required: true, spellcheck: false });
  const trouble = h("div.trouble", { role: "alert" });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div.line", {}, cancel, h("button.primary", {}, "Create"));
  const form = h("form", {}, h("h2", {}, title), h("label", {}, "File name", input), trouble, buttons);
  const dialog = h("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  input.setSelectionRange(0, suggestion.length - ".toml".length);
  return new Promise((resolve) => {
    let result;
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        result = await use(input.value.trim().replace(/(\.toml)?$/, ".toml"));
        dialog.close();
      } catch (error) {
        fill(trouble, explained(error.trouble));
      }
    };
    dialog.onclose = () => {
      dialog.remove();
      resolve(result);
    };
  });
}

// Starts a build or a check and shows its progress in `place`. Gives its result, or nothing if it has none.
export async function follow(verb, order, place) {
  const { job } = await ask(verb, order);
  const [bar, stage] = [h("progress", { ariaLabel: "Progress" }), h("span")];
  const cancel = h("button", { onclick: () => ask(`jobs/${job}`, undefined, "DELETE") }, "Cancel");
  fill(place, h("div.line.running", {}, bar, stage, cancel));
  for (;;) {
    const state = await ask(`jobs/${job}`);
    if (!state.stage) {
      fill(place, state.trouble && h("div.trouble", {}, explained(state.trouble)), state.cancelled && h("p.hint", {}, "Cancelled."));
      return state.result;
    }
    if (state.total) bar.value = state.done / state.total;
    stage.textContent = state.total ? `${state.stage}: ${state.done} of ${state.total}` : state.stage;
    await pause(150);
  }
}

// What the folder and the bank hold. Listeners are told when it changes.
export const course = { listeners: [] };

export const refreshCourse = coalesced(async () => {
  const found = await ask("course");
  if (JSON.stringify(found) === course.known) return;
  Object.assign(course, found, { known: JSON.stringify(found) });
  for (const listener of course.listeners) listener();
});

// [heading, cards] pairs: the course's own questions, then the bank's by topic.
export function grouped(cards) {
  const heading = (card) => (card.own ? "This folder" : (course.topics[card.topic] ?? card.topic));
  return [...new Set(cards.map(heading))].map((title) => [title, cards.filter((card) => heading(card) === title)]);
}
