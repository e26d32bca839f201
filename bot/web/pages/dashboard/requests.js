const TOAST_MS = 5000;
let toastTimer;

/** GET, or POST when there is a body. A refusal is thrown, with the bot's own sentence. */
export async function request(path, body) {
  const options = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
  const response = await fetch(`/dashboard/${path}`, options).catch(() => {
    throw new Error("ClipArtBot is not running.");
  });
  const answer = await response.json().catch(() => ({ error: "Something broke. The log has the details." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** A request whose refusal only needs to be read. The result is undefined if there was one. */
export function attempt(path, body) {
  return request(path, body).catch((error) => toast(error.message));
}

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

export function say(text, picture) {
  const form = new FormData();
  form.set("text", text);
  if (picture) form.set("picture", picture);
  return request("chat", form).catch((error) => ({ ok: false, text: error.message }));
}
