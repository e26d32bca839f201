import { h } from "../../shared/dom.js";

export function thumbnail(piece) {
  return h("img", {
    src: `/dashboard/art/thumbnail?${new URLSearchParams({ key: piece.id })}`,
    alt: "",
    loading: "lazy",
  });
}
