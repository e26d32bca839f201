import { h } from "../../shared/dom.js";
import { watch } from "../state.js";
import { capitalised, liveList, panel } from "../widgets.js";

const LIGHTS = { on: "ok", resting: "waiting" };

function sourceRow({ title, curated, state }) {
  return h(
    "li",
    {},
    h(`b.grow.light.${LIGHTS[state] ?? "off"}`, {}, title),
    state === "needs a key" ? h("a", { href: "#setup" }, "Add a key") : h("span.note", {}, capitalised(state)),
    h("span.tag", {}, curated ? "Curated" : "Needs approval"),
  );
}

export function sourcesPanel() {
  const rows = liveList("rows", "", sourceRow);
  watch("sources", rows.show);
  return panel("Art sites", rows.element);
}
