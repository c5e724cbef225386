// Pictures of the pages of one version's PDF. Only those scrolled to are fetched.

import { $, ask, coalesced, fill, h, link, pause, tabs } from "./shared.js";

export function pages(file, told) {
  const place = $("#pages");
  let [side, documents, wanted] = ["paper", null, false];

  function draw() {
    const { digest, sizes } = documents?.[side] ?? { sizes: [] };
    $("#pdf").hidden = !digest;
    $("#pdf").href = link(`pages/${digest}.pdf`);
    if (!digest) return fill(place, h("p.welcome", {}, "The pages appear here once the exam has a question."));
    place.querySelector("p")?.remove();
    // Drawn at the size shown, since shrinking a picture loses thin strokes.
    const room = place.firstChild?.clientWidth || place.clientWidth - 2 * parseFloat(getComputedStyle(place).paddingLeft);
    const pixels = Math.round(room * devicePixelRatio);
    // An image keeps its old picture until the new one has come, so nothing flickers.
    sizes.forEach(([width, height], index) => {
      const image = place.children[index] ?? place.appendChild(h("img", { loading: "lazy" }));
      const src = new URL(link(`pages/${digest}/${index}.png`, { width: pixels }), location).href;
      if (image.src !== src) Object.assign(image, { width, height, src, alt: `Page ${index + 1} of the ${side}` });
    });
    while (place.children.length > sizes.length) place.lastChild.remove();
  }

  const load = coalesced(async (overtaken) => {
    const { name, text } = file;
    place.ariaBusy = true;
    const version = $("#version").checkValidity() ? $("#version").valueAsNumber : 1;
    const answer = await Promise.resolve(wanted ? ask("pages", { name, text, version }) : null).finally(() => (place.ariaBusy = false));
    if (overtaken() || text !== file.text) return;
    told(answer?.trouble);
    if (answer?.trouble) return outdate();
    $("#sample").hidden = !answer;
    fill($("#too-few"), answer?.notes.map((note) => h("div", {}, note)));
    documents = answer && { ...answer, name };
    place.classList.remove("stale");
    draw();
  });

  function outdate() {
    if (documents?.name !== file.name) documents = null;
    place.classList.add("stale");
    draw();
  }

  tabs($("#side"), (chosen) => {
    side = chosen;
    place.scrollTop = 0;
    draw();
  });
  $("#version").onchange = load;
  addEventListener("resize", coalesced(() => pause(300).then(() => $("#compose").hidden || draw())));
  return {
    outdate,
    refresh(questions) {
      wanted = questions > 0;
      load();
    },
  };
}
