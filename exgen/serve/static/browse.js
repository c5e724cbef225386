// Looking through the bank and the folder's own questions.

import { $, $$, counted, course, explained, fill, grouped, h, offer } from "./shared.js";
import { Sheet } from "./sheet.js";

export function browse(compose, write) {
  let chosen = course.cards.find((card) => card.own || card.use === "logistic-step") ?? course.cards[0];
  const trouble = h("div.trouble", { role: "status" });
  $("#browse-sheet").append(trouble);
  const sheet = new Sheet($("#browse-sheet"), () => chosen, (found) => fill(trouble, found && explained(found)));

  function choose(card) {
    chosen = card;
    $("#chosen").textContent = card.use;
    $("#edit-question").textContent = card.own ? "Edit" : "Edit a copy";
    $("#add-question").textContent = compose.file.name ? `Add to ${compose.file.name}` : "Add to a new exam";
    mark();
    sheet.refresh();
  }

  // The list is one stop for the Tab key, and the arrows move within it.
  function mark() {
    const buttons = $$("#cards button");
    const current = buttons.find((button) => button.value === chosen.use);
    for (const button of buttons) {
      button.ariaCurrent = button === current;
      button.tabIndex = button === (current ?? buttons[0]) ? 0 : -1;
    }
  }

  function list() {
    const [words, topic] = [$("#search").value.toLowerCase().split(/\s+/), $("#topic").value];
    const inTopic = (card) => !topic || (topic === "/" ? card.own : card.topic === topic);
    const cards = course.cards.filter((card) => inTopic(card) && words.every((word) => card.words.includes(word)));
    const button = (card) =>
      h("button", { value: card.use, onclick: () => choose(card) }, card.title, h("small", {}, [card.use, card.difficulty].filter(Boolean).join(" · ")));
    fill($("#cards"), grouped(cards).map(([title, mine]) => h("div", {}, h("h2", {}, title), mine.map(button))));
    $("#count").textContent = cards.length ? counted(cards.length, "question") : "No question matches.";
    mark();
  }

  function update() {
    const topics = new Set(course.cards.map((card) => card.topic).filter(Boolean));
    const pairs = [...topics].map((topic) => [topic, course.topics[topic] ?? topic]);
    offer($("#topic"), [["", "All topics"], ["/", "This folder"], ...pairs]);
    list();
  }

  function step(event) {
    const buttons = $$("#cards button");
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: event.target.id === "search" ? 1 : NaN }[event.key];
    const next = buttons[buttons.indexOf(event.target) + by];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }

  $("#search").oninput = $("#topic").onchange = list;
  $("#search").onkeydown = $("#cards").onkeydown = step;
  $("#add-question").onclick = async () => {
    await compose.add({ use: chosen.use, ...sheet.choice });
    choose(chosen);
  };
  $("#edit-question").onclick = async () => {
    if (chosen.own) await write.file.open(chosen.use);
    else if (!(await write.file.create(chosen.use, `my-${chosen.use}.toml`))) return;
    location.hash = "write";
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || $("#browse").hidden || event.target.matches("input")) return;
    event.preventDefault();
    $("#search").focus();
  });
  course.listeners.push(update);
  update();
  return {
    enter() {
      if (!sheet.use) $("#cards [aria-current=true]")?.scrollIntoView({ block: "center" });
      choose(chosen);
    },
  };
}
