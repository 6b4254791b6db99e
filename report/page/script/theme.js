// Light or dark: the system's choice, until the button overrides it.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemIsDark.matches;
}

/** @param {HTMLElement} toggle @param {() => void} changed */
export function setUpTheme(toggle, changed) {
  const label = () => (toggle.textContent = isDark() ? "Light" : "Dark");
  const update = () => {
    label();
    changed();
  };
  toggle.addEventListener("click", () => {
    document.documentElement.dataset.theme = isDark() ? "light" : "dark";
    update();
  });
  systemIsDark.addEventListener("change", update);
  label();
}
