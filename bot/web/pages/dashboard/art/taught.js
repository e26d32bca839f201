import { h } from "../../shared/dom.js";
import { attempt } from "../requests.js";
import { watch } from "../state.js";
import { button, liveList, panel } from "../widgets.js";

function thingRow({ room, name, pictures }) {
  const count = pictures === 1 ? "1 picture" : `${pictures} pictures`;
  // It deletes pictures for good, so it takes a second press.
  const forget = button(
    "Forget",
    () => {
      if (forget.classList.replace("quiet", "danger")) forget.textContent = `Delete ${count}`;
      else attempt("taught/forget", { room, name });
    },
    "quiet",
  );
  forget.onblur = () => Object.assign(forget, { className: "quiet", textContent: "Forget" });
  const where = h("span.tag", { title: room }, room === "stream" ? "Stream" : "Discord");
  return h("li", {}, h("p.grow", {}, h("b", {}, name), " ", h("span.note", {}, count)), where, forget);
}

export function taughtPanel() {
  const rows = liveList(
    "rows.scrolling",
    "Nothing yet. Moderators add things with !teach NAME and a picture.",
    thingRow,
  );
  watch("taught", rows.show);
  return panel("Taught things", rows.element);
}
