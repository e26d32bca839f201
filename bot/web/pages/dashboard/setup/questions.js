import { h } from "../../shared/dom.js";
import { attempt } from "../requests.js";
import { state, watch } from "../state.js";
import { step } from "./step.js";

const PLATFORMS = [
  ["twitch", "Twitch", "Commands in chat, and channel points."],
  ["discord", "Discord", "Commands, uploads and slash commands."],
  ["twitch discord", "Both", "One bot serves the two."],
];
const MODERATORS = [
  ["never", "Nobody", "Viewers get answers in chat. Only safe art goes on stream."],
  ["when watched", "Whoever is watching", "On this dashboard while it is open, or in a Discord channel."],
  ["always", "Moderators in chat, too", "Pictures always wait, and !approve lets one through."],
];

function question(legend, name, answers, onAnswer) {
  const radios = answers.map(([value]) => h("input", { type: "radio", name, value, onchange: () => onAnswer(value) }));
  const cards = answers.map(([, title, note], index) =>
    h("label.answer", {}, radios[index], h("span", {}, h("b", {}, title), h("span.note", {}, note))),
  );
  return {
    element: h("fieldset", {}, h("legend", {}, legend), h("div.answers", {}, cards)),
    show: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

export function questionsStep() {
  const where = question("Where do your viewers chat?", "platforms", PLATFORMS, (answer) =>
    attempt("setup", { ...state.setup, platforms: answer.split(" ") }),
  );
  const who = question("Who approves the pictures that viewers send?", "moderators", MODERATORS, (answer) =>
    attempt("settings", { "approval.hold": answer }),
  );
  watch("setup", (setup) => where.show(setup.platforms.join(" ")));
  watch("settings", (settings) => who.show(settings.approval.hold));
  return step("Two questions", where.element, who.element);
}
