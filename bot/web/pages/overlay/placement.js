const SPOTS_TRIED = 12;

export function arrange(stage, { position, size, at_once }) {
  const towards = (start, end) =>
    position.includes(start) ? "flex-start" : position.includes(end) ? "flex-end" : "center";
  stage.style.justifyContent = towards("left", "right");
  stage.style.alignItems = towards("top", "bottom");
  stage.style.setProperty("--size", size);
  stage.style.setProperty("--at-once", at_once);
}

/** Move a picture to a random spot: of several, the one farthest from the other pictures. */
export function scatter(stage, figure) {
  figure.classList.add("scattered");
  const others = [...stage.children].filter((other) => other !== figure);
  const spots = Array.from({ length: SPOTS_TRIED }, () => {
    const left = Math.random() * (stage.clientWidth - figure.offsetWidth);
    const top = Math.random() * (stage.clientHeight - figure.offsetHeight);
    const distances = others.map((other) => Math.hypot(other.offsetLeft - left, other.offsetTop - top));
    return { left, top, room: Math.min(...distances) };
  });
  const best = spots.reduce((one, other) => (other.room > one.room ? other : one));
  figure.style.left = `${best.left}px`;
  figure.style.top = `${best.top}px`;
}
