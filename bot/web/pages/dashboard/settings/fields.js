import { h } from "../../shared/dom.js";
import { request, toast } from "../requests.js";
import { state, watch } from "../state.js";
import { button, capitalised } from "../widgets.js";
import { inputFor } from "./inputs.js";

const dig = (tree, key) => key.split(".").reduce((branch, name) => branch?.[name], tree);

export const titleOf = (name) => capitalised(name.replaceAll("_", " "));

/** Save an input whenever it changes, and keep it in step with the bot. A refused value stays, to be mended. */
export function bind(input, key, label, mistake, part = "settings", path = key) {
  let shown;
  input.element.ariaLabel = label;
  input.element.onchange = async () => {
    try {
      if (input.element.validity?.badInput) throw new Error("That is not a number.");
      await request("settings", { [key]: input.read() });
      if (input.read() === null) input.write(dig(state[part], path));
      mistake.textContent = "";
      toast("Saved.");
    } catch (error) {
      mistake.textContent = error.message;
    }
  };
  watch(part, (tree) => {
    const value = dig(tree, path);
    if (JSON.stringify(value) !== shown) input.write(value);
    shown = JSON.stringify(value);
  });
  return input.element;
}

export function field(label, description, ...controls) {
  const text = h("div", {}, h("b", {}, label), h("p.note", {}, description));
  return h("div.field", {}, text, h("div.control", {}, controls));
}

export function settingField(key, label = titleOf(key.split(".").at(-1))) {
  const schema = state.schema[key];
  const mistake = h("p.mistake", { role: "alert" });
  return field(label, schema.description, bind(inputFor(schema), key, label, mistake), mistake);
}

/** A secret goes in and never comes back: the page learns only whether there is one. */
export function secretField(name, label, description) {
  const input = h("input.grow", { type: "password", autocomplete: "off", "aria-label": label, required: true });
  const mistake = h("p.mistake", { role: "alert" });
  async function save(value) {
    input.value = mistake.textContent = "";
    await request("secrets", { name, value }).catch((error) => (mistake.textContent = error.message));
  }
  const forget = button("Forget", () => save(null), "quiet");
  const form = h("form.row", {}, input, h("button.plain", {}, "Save"), forget);
  form.onsubmit = (event) => {
    event.preventDefault();
    save(input.value);
  };
  watch("secrets", (saved) => {
    input.placeholder = saved[name] ? "Saved" : "Paste it here";
    forget.hidden = !saved[name];
  });
  return field(label, description, form, mistake);
}
