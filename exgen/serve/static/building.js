// The roster, the build, and its downloads.

import { $, $$, ask, counted, course, fill, follow, h, link, offer, refreshCourse, toast } from "./shared.js";

const SIDES = {
  student: ["For students", "The papers, with no answers."],
  staff: ["For staff only", "Keys, marking sheets and exports. These hold the answers."],
};
const MOST_LINKS = 8;

export function building(file, edit) {
  const setRoster = (value) =>
    edit(...(value ? [{ do: "set", at: ["versions"] }] : []), { do: "set", at: ["roster"], value: value || null });

  function show({ settings: { roster }, students, skipped }) {
    const folder = file.name.replace(/[^/]*$/, "");
    const near = course.files.roster.filter((name) => name.startsWith(folder)).map((name) => name.slice(folder.length));
    const names = [...new Set([...near, roster])].filter(Boolean);
    offer($("#roster"), [["", "None: papers with no names"], ...names.map((name) => [name, name])], roster);
    $("#versions").hidden = Boolean(roster);
    $("#spare").hidden = !roster;
    const rows = h("details", {}, h("summary", {}, `${counted(skipped.length, "row")} skipped`), skipped.map((row) => h("div", {}, row)));
    fill($("#students"), students && `${counted(students, "student")}, each with a named paper.`, skipped.length && rows);
  }

  function download(exam, side, files) {
    const [title, says] = SIDES[side];
    const direct = files.filter((name) => (side === "staff" ? !name.includes("/") : files.length === 1 || name.startsWith("all-papers")));
    const single = (name) => h("a", { href: link(`built/${side}`, { exam, file: name }), download: "" }, name);
    const all = h("a.button", { href: link(`built/${side}`, { exam }), download: "" }, `Download ${side} files`);
    return h(`div.download.${side}`, {}, h("h3", {}, title), h("p.hint", {}, says), all, direct.slice(0, MOST_LINKS).map(single));
  }

  async function listDownloads() {
    const exam = file.name;
    const built = await ask(`built?${new URLSearchParams({ exam })}`).catch(() => ({})); // a build says why
    const sides = Object.keys(SIDES).filter((side) => built[side]?.length);
    if (exam !== file.name) return;
    fill($("#downloads"), sides.length && h("h2", {}, "The latest build"), sides.map((side) => download(exam, side, built[side])));
  }

  function summary({ headline, out, record, changes, notes }) {
    return h("div.good", {},
      h("b", {}, `${headline.slice(0, -1)} in ${out}.`),
      [...changes, ...notes].map((sentence) => h("p", {}, sentence)),
      h("p", {}, `Keep ${record} safe and private: it holds every key, and who has which paper.`),
    );
  }

  async function build() {
    const formats = $$("#formats :checked").map((box) => box.value);
    if (!formats.length) return toast("Tick at least one format.", true);
    if (!(await file.save())) return;
    const spares = $("#spare").hidden ? 0 : $("#spares").valueAsNumber || 0;
    fill($("#downloads"));
    const report = await follow("build", { name: file.name, stamp: file.disk.stamp, formats, spares }, $("#report"));
    if (report) fill($("#report"), summary(report));
    await listDownloads();
    edit(); // the build may have issued numbers that the pages showed
  }

  $("#build").onclick = () => {
    $("#build").disabled = true;
    return build().finally(() => ($("#build").disabled = false));
  };
  $("#roster").onchange = () => setRoster($("#roster").value);
  $("#upload").onclick = () => $("#roster-file").click();
  $("#roster-file").onchange = async ({ target }) => {
    const [chosen] = target.files;
    const query = new URLSearchParams({ exam: file.name, name: chosen.name });
    const { roster } = await ask(`roster?${query}`, chosen).finally(() => (target.value = ""));
    await refreshCourse();
    await setRoster(roster);
  };
  return {
    show,
    reset() {
      fill($("#report"));
      listDownloads();
    },
  };
}
