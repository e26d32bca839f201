import { h } from "../../shared/dom.js";
import { libraryPanel } from "./library.js";
import { sourcesPanel } from "./sources.js";
import { trayPanel } from "./tray.js";

export function artPage() {
  return [
    h("h1", {}, "Art"),
    h("p.lead", {}, "What !clipart can show, and what waits to join it."),
    trayPanel(),
    libraryPanel(),
    sourcesPanel(),
  ];
}
