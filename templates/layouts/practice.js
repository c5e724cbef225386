// Every range and sentence comes ready-made from exgen. This only compares and reveals.
const { questions, figures, comma, words } = JSON.parse(document.getElementById("data").textContent);

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function say(word, values) {
  return words[word].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

// A number is an exact [numerator, denominator], so that the ends of a range count. Infinity is [1, 0].
function decimal(text) {
  const found = /^([+-]?)(\d*)(?:\.(\d*))?(?:(?:e|[x×*]10\^)([+-]?\d{1,4}))?$/.exec(text);
  if (!found || !(found[2] || found[3])) return null;
  const [, sign, whole, places = "", exponent = "0"] = found;
  const digits = BigInt(sign + whole + places), power = BigInt(exponent) - BigInt(places.length);
  return power < 0 ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
}

function read(typed) {
  let text = typed.normalize("NFKC").toLowerCase().replace(/[−–]/g, "-").trim();
  if (/[\d.,]\s+[\d.,]/.test(text)) return null; // "1 1/2" is not 11/2
  text = text.replace(/\s/g, "");
  if (comma) text = text.replaceAll(",", ".");
  if (/^[+-]?(inf|infinity|∞)$/.test(text)) return [text[0] === "-" ? -1n : 1n, 0n];
  const [top, bottom = [1n, 1n], ...more] = text.split("/").map(decimal);
  if (!top || !bottom || !bottom[0] || more.length) return null;
  const sign = bottom[0] < 0 ? -1n : 1n;
  return [sign * top[0] * bottom[1], sign * top[1] * bottom[0]];
}

function atMost([a, b], [c, d]) {
  return b || d ? a * d <= c * b : a <= c;
}

function within(values, ranges) {
  return ranges.map(([low, high], at) => atMost(read(low), values[at]) && atMost(values[at], read(high)));
}

// Each marker returns the verdict's word, and what to say after it.
function markNumbers(inputs, { ranges, mistakes }) {
  const values = inputs.map((input) => read(input.value));
  const readable = values.every(Boolean);
  const right = readable ? within(values, ranges) : values.map(Boolean);
  inputs.forEach((input, at) => input.setAttribute("aria-invalid", !right[at]));
  if (!readable) return ["unreadable", ""];
  if (right.every(Boolean)) return ["correct", ""];
  const made = mistakes.filter((mistake) => within(values, mistake.ranges).every(Boolean));
  const tally = say("entries_right", { right: right.filter(Boolean).length, count: right.length });
  return ["incorrect", made.map((mistake) => mistake.says).join(" ") || (right.length > 1 ? tally : "")];
}

function markOptions(inputs, { correct, reasons }) {
  if (!inputs.some((input) => input.checked)) return ["pick_first", ""];
  const right = inputs.every((input, at) => input.checked === correct.includes(at));
  return [right ? "correct" : "incorrect", reasons.filter((_, at) => inputs[at].checked).join("")];
}

function check(form) {
  const marking = JSON.parse(form.dataset.marking);
  const mark = marking.ranges ? markNumbers : markOptions;
  const [word, more] = mark([...form.querySelectorAll("input")], marking);
  const verdict = form.querySelector(".verdict");
  verdict.className = `verdict ${word}`;
  verdict.innerHTML = `<strong>${words[word]}</strong> ${more}`;
}

function reveal(part, count) {
  const waiting = [...part.querySelectorAll(".steps > [hidden]")];
  for (const step of waiting.slice(0, count)) step.hidden = false;
  if (count < waiting.length) return;
  // The buttons go, so the focus needs somewhere to be.
  waiting[0].tabIndex = -1;
  waiting[0].focus();
  part.querySelector(".reveal").hidden = true;
}

async function show(section, variants, place) {
  const variant = document.createElement("div");
  variant.className = "variant";
  variant.innerHTML = await unpack(variants[place]);
  for (const image of variant.querySelectorAll("[data-figure]")) {
    image.src = `data:image/svg+xml,${encodeURIComponent(await unpack(figures[image.dataset.figure]))}`;
  }
  section.querySelector(".variant").replaceWith(variant);
  if (variants.length === 1) return;
  section.querySelector(".count").innerHTML = say("numbers_count", { number: place + 1, count: variants.length });
  section.querySelector(".again").hidden = false;
}

for (const [at, section] of document.querySelectorAll(".question").entries()) {
  let place = 0;
  section.addEventListener("submit", (event) => {
    event.preventDefault();
    check(event.target);
  });
  // A verdict must not outlive the answer that it judged.
  section.addEventListener("input", ({ target }) => {
    target.removeAttribute("aria-invalid");
    target.form.querySelector(".verdict").replaceChildren();
  });
  section.addEventListener("click", async ({ target }) => {
    if (target.matches(".step, .all")) reveal(target.closest(".part"), target.matches(".all") ? Infinity : 1);
    if (!target.matches(".again")) return;
    place = (place + 1) % questions[at].length;
    await show(section, questions[at], place);
    section.querySelector("h2").focus();
  });
  await show(section, questions[at], place);
}
document.getElementById("needs-script").remove();
