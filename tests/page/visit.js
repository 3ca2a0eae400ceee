// Added to a copy of report.html. It acts out the steps in #steps as a user would, and leaves in #views what the page
// showed at first and after each.

/** @typedef {{ click: string } | { fill: string, value: string } | { address: string }} Step */

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)];

/** @param {string} selector */
const texts = (selector) => all(selector).map((found) => found.textContent);

/** @param {string} chart */
const bars = (chart) =>
  all(`${chart} button`).map((button) => ({
    label: button.querySelector(".label")?.textContent,
    count: button.querySelector(".count")?.textContent,
    width: [...button.querySelectorAll(".bar span")].reduce((all, part) => all + part.getBoundingClientRect().width, 0),
  }));

const view = () => ({
  title: document.title,
  totals: texts("#totals")[0],
  range: texts("#range")[0],
  explanation: texts("#explanation")[0],
  severities: texts("#severities .count"),
  byCode: bars("#by-code"),
  byService: bars("#by-service"),
  pointers: texts("#rows .pointer"),
  messages: texts("#rows td:last-child"),
  tagsInRows: [...new Set(all("#rows *").map((found) => found.localName))].sort(),
  disabled: all("button:disabled").map((button) => button.id),
  address: location.hash,
  elements: all("*").length,
  requests: performance.getEntriesByType("resource").length,
});

/** @param {Step} step */
function act(step) {
  if ("click" in step) {
    document.getElementById(step.click)?.click();
  } else if ("address" in step) {
    history.replaceState(null, "", step.address);
    dispatchEvent(new Event("hashchange"));
  } else {
    const control = /** @type {HTMLInputElement} */ (document.getElementById(step.fill));
    control.value = step.value;
    control.dispatchEvent(new Event(control.localName === "select" ? "change" : "input"));
  }
  return view();
}

/** @type {Step[]} */
const steps = JSON.parse(texts("#steps")[0] ?? "");
const views = Object.assign(document.createElement("output"), { id: "views" });
views.textContent = encodeURIComponent(JSON.stringify([view(), ...steps.map(act)]));
document.body.append(views);
