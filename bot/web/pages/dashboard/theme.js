const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const THEMES = ["system", "light", "dark"];
export const chosenTheme = () => localStorage.getItem("theme") ?? "system";

/** The choice belongs to the window, so an OBS dock can be dark beside a light browser. */
export function applyTheme(theme = chosenTheme()) {
  localStorage.setItem("theme", theme);
  document.documentElement.classList.toggle("dark", theme === "system" ? systemIsDark.matches : theme === "dark");
  systemIsDark.onchange = () => applyTheme();
}
