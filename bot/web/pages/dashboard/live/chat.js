import { h } from "../../shared/dom.js";
import { say } from "../requests.js";
import { button, panel } from "../widgets.js";

const LINES_KEPT = 40;

export function chatPanel() {
  const log = h("div.chat", {
    role: "log",
    "data-empty": "Try a command as the streamer. Its picture goes on stream.",
  });
  const text = h("input.grow", { placeholder: "!clipart taco", "aria-label": "Chat line", required: true });
  const file = h("input", { type: "file", accept: "image/*,.heic", hidden: true });
  const attach = button("Picture…", () => file.click());
  file.onchange = () => (attach.textContent = file.files[0]?.name ?? "Picture…");
  text.onpaste = ({ clipboardData }) => {
    if (!clipboardData.files.length) return;
    file.files = clipboardData.files;
    file.onchange();
  };

  async function send(event) {
    event.preventDefault();
    const [line, picture] = [text.value, file.files[0]];
    const reply = h("p.bubble", {}, "…");
    log.append(h("p.bubble.mine", {}, picture ? `${line} (${picture.name})` : line), reply);
    while (log.children.length > LINES_KEPT) log.firstChild.remove();
    event.target.reset();
    file.onchange();
    log.scrollTop = log.scrollHeight;
    const answer = await say(line, picture);
    reply.textContent = answer.text || answer.error;
    reply.classList.toggle("refused", !answer.ok);
    log.scrollTop = log.scrollHeight;
  }

  const form = h("form.row", { onsubmit: send }, text, file, attach, h("button.primary", {}, "Send"));
  return panel("Test chat", log, form);
}
