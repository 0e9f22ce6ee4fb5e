// Light or dark: the system's, until the user chooses.

import { raise } from "./state.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let chosen = localStorage.getItem("theme");

export function isDark() {
  return chosen ? chosen === "dark" : prefersDark.matches;
}

export function toggleTheme() {
  chosen = isDark() ? "light" : "dark";
  localStorage.setItem("theme", chosen);
  apply();
}

function apply() {
  document.documentElement.style.colorScheme = chosen ?? "";
  raise("draw");
}

prefersDark.addEventListener("change", apply);
apply();
