import { h } from "../../shared/dom.js";
import { attempt } from "../requests.js";
import { watch } from "../state.js";
import { button, capitalised, panel } from "../widgets.js";
import { thumbnail } from "./thumbnail.js";

function findCard(piece) {
  const keep = h("input", { type: "checkbox", value: piece.id });
  const title = h("span.check", {}, keep, capitalised(piece.title));
  const notes = [piece.credit, `Found for: ${piece.keywords.join(", ")}`].map((note) => h("span.note", {}, note));
  return h("li", {}, h("label.piece", {}, thumbnail(piece), title, notes));
}

const hasLoaded = (box) => box.closest("li").querySelector("img").naturalWidth > 0;

/** A batch is fetched on a click and then stands still, so that nothing unseen can slip into a verdict. */
export function trayPanel() {
  const count = h("p.grow.note");
  const finds = h("ul.pieces.finds");
  const boxes = () => [...finds.querySelectorAll("input")];
  const look = button("Look at them", async () => show((await attempt("art/tray")) ?? []));
  const actions = h(
    "div.row",
    { hidden: true },
    button("Keep the ticked, refuse the rest", review, "primary"),
    button("Tick all", () => boxes().forEach((box) => (box.checked = hasLoaded(box)))),
    button("Later", () => show([]), "quiet"),
  );

  function show(pieces) {
    finds.replaceChildren(...pieces.map(findCard));
    actions.hidden = !pieces.length;
  }

  async function review() {
    const ids = (checked) =>
      boxes()
        .filter((box) => box.checked === checked)
        .map((box) => box.value);
    if (await attempt("art/review", { approved: ids(true), refused: ids(false) })) show([]);
  }

  watch("library", ({ tray }) => {
    count.textContent = tray
      ? `Finds from open sites that nobody has seen: ${tray}. Look when this window is off stream.`
      : "Empty. Art that open sites have for your viewers' words gathers here.";
    look.hidden = !tray;
  });
  return panel("Review tray", h("div.row", {}, count, look), finds, actions);
}
