import { h } from "../../shared/dom.js";
import { attempt } from "../requests.js";
import { state, watch } from "../state.js";
import { button } from "../widgets.js";
import { discordStep, twitchStep } from "./platforms.js";
import { questionsStep } from "./questions.js";
import { keysStep, machineStep, overlayStep, tacoStep } from "./stream.js";

async function finish() {
  if (await attempt("setup", { ...state.setup, finished: true })) location.hash = "#live";
}

export function setupPage() {
  const platforms = { twitch: twitchStep(), discord: discordStep() };
  watch("setup", (setup) => {
    for (const [name, step] of Object.entries(platforms)) step.hidden = !setup.platforms.includes(name);
  });
  return [
    h("h1", {}, "Let's get a taco on your stream"),
    h("p.lead", {}, "Each step checks itself, and you can come back to any of them."),
    questionsStep(),
    platforms.twitch,
    platforms.discord,
    overlayStep(),
    tacoStep(),
    keysStep(),
    machineStep(),
    h("div.row", {}, button("Go to the dashboard", finish, "primary")),
  ];
}
