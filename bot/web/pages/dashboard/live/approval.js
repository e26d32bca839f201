import { h } from "../../shared/dom.js";
import { attempt } from "../requests.js";
import { secondsUntil, watch } from "../state.js";
import { button, liveList, panel, veiled, viewerName } from "../widgets.js";

function requestCard({ key, number, title, credit, source, viewer, until }) {
  // The list moves as requests come and go, so only a picture that has been looked at can be approved.
  const approve = button("Approve", () => attempt("stage/approve", { key }), "primary");
  approve.disabled = true;
  const picture = h("img", { src: `/dashboard/pictures/${key}`, alt: "" });
  // An open site's title and credit are a stranger's words, and go on stream with the picture.
  const caption = h("p.note", {}, source ? `Art from ${source}` : "Their own picture");
  const veil = veiled(picture, `Look at picture ${number}`, () => {
    approve.disabled = false;
    caption.textContent = [title, credit].filter(Boolean).join(" · ");
  });
  const timeLeft = h("div.time-left");
  timeLeft.animate({ transform: ["scaleX(1)", "scaleX(0)"] }, Math.max(0, 1000 * secondsUntil(until)));
  return h(
    "li.request",
    {},
    veil,
    timeLeft,
    h("p", {}, h("span.tag", {}, `#${number}`), " ", viewerName(viewer)),
    caption,
    h(
      "div.row",
      {},
      approve,
      button("Deny", () => attempt("stage/deny", { key })),
      viewer.blockable && button("Block", () => attempt("viewers/block", { key: viewer.id }), "quiet"),
    ),
  );
}

export function approvalPanel() {
  const requests = liveList("requests", "", requestCard);
  watch("held", requests.show);
  watch("can_hold", (canHold) => {
    requests.element.dataset.empty = canHold
      ? "Nothing to approve. Viewers' pictures wait here, blurred."
      : "Approval is off, so viewers' pictures stay off the stream.";
  });
  return panel("Waiting for approval", requests.element);
}
