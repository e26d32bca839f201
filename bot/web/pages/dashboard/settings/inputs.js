// An input for each shape that a setting's JSON schema can have: its element, and how to write and read it.
// Reading null restores the setting's default.
import { h } from "../../shared/dom.js";
import { capitalised } from "../widgets.js";

const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

function valued(element, read, write = (value) => value ?? "") {
  return { element, read: () => read(element.value), write: (value) => (element.value = write(value)) };
}

function toggle() {
  const element = h("input.switch", { type: "checkbox", role: "switch" });
  return { element, read: () => element.checked, write: (value) => (element.checked = value) };
}

function choice({ enum: options, optional }) {
  const items = [...(optional ? [""] : []), ...options];
  const element = h(
    "select",
    {},
    items.map((value) => h("option", { value }, capitalised(`${value}`) || "None")),
  );
  return valued(element, () => (element.value ? items[element.selectedIndex] : null));
}

function choices(options) {
  const boxes = options.map((value) => h("input", { type: "checkbox", value }));
  return {
    element: h(
      "div.checks",
      { role: "group" },
      boxes.map((box) => h("label", {}, box, capitalised(box.value))),
    ),
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
    write: (values) => boxes.forEach((box) => (box.checked = values.includes(box.value))),
  };
}

function number({ type, minimum = "", maximum = "" }) {
  const element = h("input", { type: "number", min: minimum, max: maximum, step: type === "integer" ? 1 : "any" });
  return valued(element, (text) => (text === "" ? null : Number(text)));
}

function list() {
  const element = h("textarea", { rows: 3, placeholder: "One on each line", spellcheck: false });
  return valued(element, lines, (values) => (values ?? []).join("\n"));
}

function table() {
  const pair = (line) => {
    const [name, value = ""] = line.split("=").map((part) => part.trim());
    return [name, /^\d+$/.test(value) ? Number(value) : value];
  };
  return valued(
    h("textarea", { rows: 3, placeholder: "name = value", spellcheck: false }),
    (text) => Object.fromEntries(lines(text).map(pair)),
    (values) =>
      Object.entries(values)
        .map((entry) => entry.join(" = "))
        .join("\n"),
  );
}

export function words() {
  const element = h("input", { spellcheck: false, placeholder: "None" });
  return valued(
    element,
    (text) => text.split(/[\s,]+/).filter(Boolean),
    (values) => values.join(", "),
  );
}

export function inputFor(schema) {
  if (schema.enum) return choice(schema);
  if (schema.type === "boolean") return toggle();
  if (schema.type === "integer" || schema.type === "number") return number(schema);
  if (schema.type === "array") return schema.items.enum ? choices(schema.items.enum) : list();
  if (schema.type === "object") return table();
  return valued(h("input", { spellcheck: false }), (text) => text.trim() || null);
}
