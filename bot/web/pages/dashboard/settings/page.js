import { h } from "../../shared/dom.js";
import { request } from "../requests.js";
import { state } from "../state.js";
import { THEMES, applyTheme, chosenTheme } from "../theme.js";
import { copyButton, panel } from "../widgets.js";
import { field, settingField, titleOf } from "./fields.js";
import { inputFor } from "./inputs.js";

const FIRST = ["overlay", "approval", "screening"];

function themeField() {
  const input = inputFor({ enum: THEMES });
  input.write(chosenTheme());
  Object.assign(input.element, { ariaLabel: "Theme", onchange: () => applyTheme(input.read()) });
  return field("Theme", "The colours of this window.", input.element);
}

function tokenField() {
  const copy = copyButton("Copy the API token", async () => (await request("api-token", {})).token);
  return field("API token", "Lets Streamer.bot, Firebot or a Stream Deck send commands. It is never shown.", copy);
}

export function settingsPage() {
  const keys = Object.keys(state.schema);
  const tables = new Set([...FIRST, ...keys.map((key) => key.split(".")[0])]);
  const fieldsOf = (table) => keys.filter((key) => key.startsWith(`${table}.`)).map((key) => settingField(key));
  return [
    h("h1", {}, "Settings"),
    h(
      "p.lead",
      {},
      "Each change is saved to config.toml as you make it. Those under Models and Web apply at the next start.",
    ),
    ...[...tables].map((table) => panel(titleOf(table), fieldsOf(table))),
    panel("Dashboard", themeField(), tokenField()),
  ];
}
