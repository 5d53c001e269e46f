// Light or dark: as the system has it, unless the user has switched.

const KEY = "dynpool.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export function restoreTheme() {
  try {
    root.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // A browser that blocks storage follows the system.
  }
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme() {
  const system = systemIsDark.matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  localStorage.setItem(KEY, root.dataset.theme);
}
