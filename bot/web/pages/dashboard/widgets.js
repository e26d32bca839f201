import { h } from "../shared/dom.js";
import { toast } from "./requests.js";

export const capitalised = (text) => text.replace(/\b(vip|cpu|cuda|id)\b|^./gu, (part) => part.toUpperCase());

export function button(label, onclick, kind = "plain") {
  return h(`button.${kind}`, { type: "button", onclick }, label);
}

export function link(label, href) {
  return h("a", { href, target: "_blank", rel: "noreferrer" }, label);
}

export function panel(title, ...children) {
  return h("section.panel", { "aria-label": title }, h("h2", {}, title), ...children);
}

/** `text` is a function, so that a secret is fetched on the click and never stands in the page. */
export function copyButton(label, text) {
  return button(label, async () => {
    try {
      await navigator.clipboard.writeText(await text());
      toast("Copied.");
    } catch {
      toast("This window may not copy. Open the dashboard in your browser.");
    }
  });
}

/** Blurred until clicked: the dashboard may be on stream. */
export function veiled(content, label, onLook = () => {}) {
  const veil = h("button.veil", { type: "button", "aria-label": label, "aria-pressed": false }, content);
  veil.onclick = () => {
    veil.setAttribute("aria-pressed", veil.getAttribute("aria-pressed") === "false");
    onLook();
  };
  return veil;
}

export function viewerName({ name, fit }) {
  return fit ? h("b", {}, name) : veiled(h("b", {}, name), "Show the name");
}

/** A list that rebuilds only the items that changed, so that focus and lifted veils survive an update. */
export function liveList(kind, emptyText, makeItem) {
  const element = h(`ul.${kind}`, { "data-empty": emptyText });
  let made = new Map();
  function show(items) {
    const before = made;
    made = new Map(items.map((item) => [JSON.stringify(item), item]));
    for (const [key, item] of made) made.set(key, before.get(key) ?? makeItem(item));
    for (const [key, child] of before) if (!made.has(key)) child.remove();
    let next = element.firstChild;
    for (const child of made.values()) {
      if (child === next) next = next.nextSibling;
      else element.insertBefore(child, next);
    }
  }
  return { element, show };
}
