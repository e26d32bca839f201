import { h } from "../shared/dom.js";
import { stayInStep } from "../shared/live.js";
import { chime } from "./chime.js";
import { EXIT_MS, chooseMotion, enter, exit, gliding } from "./motion.js";
import { arrange, scatter } from "./placement.js";

const stage = document.getElementById("stage");
const waiting = document.getElementById("waiting");
const isPreview = new URLSearchParams(location.search).has("preview");
const figures = new Map();
let look;

function hueOf(text) {
  return [...text].reduce((hue, letter) => (31 * hue + 137 * letter.codePointAt(0)) % 360, 0);
}

async function show(cue, endsAt) {
  const picture = h("img", { src: `/overlay/pictures/${cue.key}`, alt: cue.title });
  const caption = ["name", "title", "credit"].map((part) => cue[part] && h(`div.${part}`, {}, cue[part]));
  const figure = h("figure.act", {}, h("div.art", {}, h("div.floating", {}, picture)), h("figcaption", {}, caption));
  figure.classList.toggle("card", cue.card);
  figure.style.setProperty("--hue", hueOf(cue.name ?? cue.title));
  figures.set(cue.key, figure);

  await new Promise((resolve) => (picture.onload = picture.onerror = resolve));
  if (!picture.naturalWidth || figures.get(cue.key) !== figure) return;
  figure.style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
  gliding(stage, () => stage.append(figure));
  if (look.position === "scatter") scatter(stage, figure);
  const motion = chooseMotion(look.entrance);
  enter(figure, motion);
  if (look.volume && !isPreview) chime(look.volume);

  // The page keeps its own time, so that a frozen bot cannot leave a picture on stream.
  await new Promise((resolve) => setTimeout(resolve, endsAt - performance.now() - EXIT_MS));
  if (figure.isConnected) await exit(figure, motion);
  gliding(stage, () => figure.remove());
}

/** What a moderator takes off goes at once, with no exit. */
function keepOnly(cues) {
  for (const [key, figure] of figures) {
    if (cues.some((cue) => cue.key === key)) continue;
    figures.delete(key);
    gliding(stage, () => figure.remove());
  }
}

function onNews(news) {
  if (news.look) arrange(stage, (look = news.look));
  if (news.showing) {
    keepOnly(news.showing);
    for (const cue of news.showing) {
      if (!figures.has(cue.key)) show(cue, performance.now() + 1000 * (cue.until - news.now));
    }
  }
  if ("waiting" in news) {
    waiting.hidden = !news.waiting;
    waiting.textContent = `${news.waiting} more in line`;
  }
}

document.fonts.load("1em Nunito"); // now, not in the middle of the first entrance
stayInStep(`/overlay/live${location.search}`, { onNews, onLost: () => onNews({ showing: [], waiting: 0 }) });
