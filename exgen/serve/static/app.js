// Starts the three views, and shows the one that the address names.

import { browse } from "./browse.js";
import { compose } from "./compose.js";
import { $, $$, Refusal, course, explained, refreshCourse, toast } from "./shared.js";
import { write } from "./write.js";

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(explained(event.reason.trouble), true);
});

await refreshCourse();
$("#folder").textContent = course.folder;
const views = { compose: compose(), write: write() };
views.browse = browse(views.compose, views.write);
for (const { file } of [views.compose, views.write]) file.show();
await Promise.allSettled([views.compose.file.resume(), views.write.file.resume()]);

function route() {
  const name = Object.keys(views).find((name) => location.hash === `#${name}`) ?? "browse";
  for (const view of $$(".view")) view.hidden = view.id !== name;
  for (const tab of $$("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  document.title = `${$("nav [aria-current]").textContent} · ${course.folder} · exgen`;
  const { dirty, name: draft } = views.write.file;
  $("#unsaved").textContent = dirty ? `Exams use ${draft} as last saved. It has unsaved changes under Write.` : "";
  views[name].enter();
  refreshCourse();
}

addEventListener("hashchange", route);
// Files may have changed while another window was in front.
addEventListener("focus", route);
route();
