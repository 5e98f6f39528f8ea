// @ts-check
// Shortcuts, the link between a marker and its removal, and a token's countdown.
// Every page also works without this file.

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e instanceof HTMLElement);

/** Marks the row or removal that the keys act on. @param {HTMLElement} row @returns {void} */
function select(row) {
  all(".current").forEach((e) => e.classList.remove("current"));
  const marks = row.dataset.row ? all(`mark[data-removal="${row.dataset.row}"]`) : [];
  for (const element of [...marks, row]) {
    element.classList.add("current");
    element.scrollIntoView({ block: "nearest" });
  }
  /** @type {HTMLElement | null} */ (row.querySelector("a, input"))?.focus({ preventScroll: true });
}

/** @param {number} step @returns {void} */
function move(step) {
  const rows = all("[data-row]");
  const next = rows[rows.findIndex((row) => row.classList.contains("current")) + step];
  if (next) select(next);
}

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLElement && event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = all("[data-key]").find((e) => e.dataset.key === event.key);
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  // A key that is held down must not decide one record after another.
  else if (!target || event.repeat) return;
  else if (target instanceof HTMLInputElement) target.focus();
  else target.click();
  event.preventDefault();
});

for (const mark of all("mark[data-removal]")) {
  mark.addEventListener("click", () => all(`[data-row="${mark.dataset.removal}"]`).forEach(select));
}

for (const list of all("select[data-submit]")) {
  list.addEventListener("change", () => list.closest("form")?.requestSubmit());
}

/** Takes revealed text off the page. @returns {void} */
function conceal() {
  all("[data-revealed]").forEach((e) => e.remove());
  all("[data-concealed]").forEach((e) => (e.hidden = false));
}

for (const clock of all("[data-seconds]")) {
  const end = Date.now() + 1000 * Number(clock.dataset.seconds);
  const tick = () => {
    const left = Math.ceil((end - Date.now()) / 1000);
    if (left <= 0) return conceal();
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    setTimeout(tick, 250);
  };
  tick();
  addEventListener("pagehide", conceal);
}
