// Draws the report from the JSON that is embedded in the page. Text from that JSON goes only into text nodes, never
// into markup. Filters work on arrays, and only one page of rows is in the DOM at a time, so large reports stay fast.

/**
 * @typedef {{ code: string, severity: string, summary: string }} Kind
 * @typedef {[resource: number, pointer: number, message: number, kind: number]} Row
 * @typedef {{ typeCount: number, severities: string[], kinds: Kind[], strings: string[], entries: Row[] }} Data
 * @typedef {"severity" | "code" | "service"} Facet
 * @typedef {Record<Facet, string> & { row: Row, rank: number }} Entry
 * @typedef {Map<string, number[]>} Tally For each value of a filter, the number of entries of each severity.
 */

const PAGE_SIZE = 100;
/** @type {Facet[]} */
const FACETS = ["severity", "code", "service"];

/** The page opens on these severities. The others are mostly bounds and patterns, which no legacy spec can hold. */
const NEEDS_ATTENTION = ["schema-fault", "lost-type"];

/** @type {Record<string, string>} */
const MEANINGS = {
  "schema-fault": "Mistakes in the schemas",
  "lost-type": "Values with a looser type",
  "lost-constraint": "Rules that a format cannot state",
  note: "Nothing that limits values",
};

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

const thousands = new Intl.NumberFormat("en-US").format;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @type {(number: number, one: string, many: string) => string} */
const count = (number, one, many) => `${thousands(number)} ${number === 1 ? one : many}`;

/**
 * Replaces control characters with escapes, since they would be invisible or would reorder the text around them.
 * @param {string} text
 */
const visible = (text) =>
  text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`);

/**
 * Formats the text between backticks as code. A message with a quoted value is left plain, because its backticks may
 * be part of that value.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function prose(text) {
  const parts = visible(text).split("`");
  if (parts.length % 2 === 0 || parts.length > 99 || text.includes('"')) return [visible(text)];
  return parts.map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

/** @type {Data} */
const data = JSON.parse(find("data", HTMLScriptElement).text);
const search = find("search", HTMLInputElement);
const menus = { code: find("code", HTMLSelectElement), service: find("service", HTMLSelectElement) };

/** All entries, the most serious first. The sort is stable, so each severity stays sorted by type and pointer. */
const entries = data.entries
  .map((row) => {
    const { code, severity } = data.kinds[row[3]];
    const service = data.strings[row[0]].split("::", 2).join("::");
    return { row, code, severity, service, rank: data.severities.indexOf(severity) };
  })
  .sort((one, other) => one.rank - other.rank);

const lowerCase = data.strings.map((text) => text.toLowerCase());

/** The chosen value of each filter, or "" for any. Several severities are separated by commas. */
const filters = { search: "", severity: "", code: "", service: "" };
/** @type {Entry[]} */
let shown = [];
let firstRow = 0;

/** @param {Facet} facet */
const chosenValues = (facet) => filters[facet].split(",");

/** The entries that contain every word of the search. Each distinct string is searched once. */
function searched() {
  let found = entries;
  for (const word of new Set(filters.search.toLowerCase().match(/\S+/g))) {
    const inString = lowerCase.map((text) => text.includes(word));
    const inKind = data.kinds.map((kind) => kind.code.includes(word));
    found = found.filter(({ row }) => inString[row[0]] || inString[row[1]] || inString[row[2]] || inKind[row[3]]);
  }
  return found;
}

/**
 * @param {Entry[]} found
 * @param {Facet[]} facets
 */
function narrowed(found, facets) {
  const chosen = facets.filter((facet) => filters[facet]).map((facet) => ({ facet, values: chosenValues(facet) }));
  return found.filter((entry) => chosen.every(({ facet, values }) => values.includes(entry[facet])));
}

/**
 * Counts the entries for each value of one filter. That filter itself is not applied, so its other values stay in view.
 * @param {Entry[]} found
 * @param {Facet} facet
 * @returns {Tally}
 */
function tally(found, facet) {
  /** @type {Tally} */
  const counts = new Map();
  for (const entry of narrowed(
    found,
    FACETS.filter((other) => other !== facet),
  )) {
    const byRank = counts.get(entry[facet]) ?? data.severities.map(() => 0);
    byRank[entry.rank] += 1;
    counts.set(entry[facet], byRank);
  }
  return counts;
}

/**
 * A button that turns one filter on and off.
 * @param {Facet} facet
 * @param {string} value
 * @param {(Node | string)[]} children
 */
function toggle(facet, value, ...children) {
  const button = element("button", facet === "severity" ? value : "", ...children);
  button.id = `${facet}:${value}`;
  button.ariaPressed = String(chosenValues(facet).includes(value));
  button.addEventListener("click", () => {
    choose({ [facet]: filters[facet] === value ? "" : value });
    document.getElementById(button.id)?.focus({ preventScroll: true });
  });
  return button;
}

/** @param {Tally} counts */
function drawSeverities(counts) {
  const cards = data.severities.map((severity) => {
    const total = element("span", "count", thousands(sum(counts.get(severity) ?? [])));
    return toggle("severity", severity, total, severity, element("span", "meaning", MEANINGS[severity]));
  });
  find("severities", HTMLElement).replaceChildren(...cards);
}

/**
 * @param {"code" | "service"} facet
 * @param {Tally} counts
 */
function drawChart(facet, counts) {
  const ranked = [...counts].sort(
    ([name, one], [otherName, other]) => sum(other) - sum(one) || (name < otherName ? -1 : 1),
  );
  const bars = document.createDocumentFragment();
  for (const [value, byRank] of ranked) {
    const bar = element("span", "bar");
    for (const [rank, number] of byRank.entries()) {
      if (number === 0) continue;
      const segment = bar.appendChild(element("span", data.severities[rank]));
      segment.style.width = `${(100 * number) / sum(ranked[0][1])}%`;
      segment.title = `${data.severities[rank]}: ${thousands(number)}`;
    }
    const total = element("span", "count", thousands(sum(byRank)));
    const button = bars.appendChild(toggle(facet, value, element("span", "label", value), bar, total));
    button.title = (facet === "code" && summaryOf(value)) || value;
  }
  find(`by-${facet}`, HTMLElement).replaceChildren(bars);
}

/** @param {string} code */
const summaryOf = (code) => data.kinds.find((kind) => kind.code === code)?.summary;

/** @param {Entry} entry */
function tableRow({ row: [resource, pointer, message], code, severity }) {
  const place = element("code", "pointer", visible(data.strings[pointer]));
  return element(
    "tr",
    severity,
    element("td", "", severity),
    element("td", "", code),
    element("td", "", data.strings[resource], place),
    element("td", "", ...prose(data.strings[message])),
  );
}

/** @param {number} first */
function drawRows(first) {
  firstRow = first;
  const page = shown.slice(first, first + PAGE_SIZE);
  find("rows", HTMLElement).replaceChildren(...page.map(tableRow));
  const range = `${thousands(first + 1)}–${thousands(first + page.length)} of ${count(shown.length, "entry", "entries")}`;
  const otherSeverities = narrowed(searched(), ["code", "service"]).length - shown.length;
  const hidden = otherSeverities > 0 ? ` (${thousands(otherSeverities)} more with other severities)` : "";
  const none = entries.length === 0 ? "Nothing was lost." : "No entry matches.";
  find("range", HTMLElement).textContent = (page.length > 0 ? range : none) + hidden;
  find("previous", HTMLButtonElement).disabled = first === 0;
  find("next", HTMLButtonElement).disabled = first + PAGE_SIZE >= shown.length;
}

function draw() {
  const found = searched();
  shown = narrowed(found, FACETS);
  drawSeverities(tally(found, "severity"));
  drawChart("code", tally(found, "code"));
  drawChart("service", tally(found, "service"));
  drawRows(0);

  if (search.value !== filters.search) search.value = filters.search;
  menus.code.value = filters.code;
  menus.service.value = filters.service;
  find("clear", HTMLButtonElement).disabled = !Object.values(filters).some(Boolean);
  const explanation = find("explanation", HTMLElement);
  explanation.replaceChildren(...prose(summaryOf(filters.code) ?? ""));
  explanation.hidden = !explanation.textContent;
}

/**
 * Changes filters and redraws. The filters are stored in the page's URL, so that a view can be reloaded or shared.
 * @param {Partial<typeof filters>} changed
 */
function choose(changed) {
  Object.assign(filters, changed);
  draw();
  history.replaceState(null, "", `#${new URLSearchParams(Object.entries(filters).filter(([, value]) => value))}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  filters.search = address.get("search") ?? "";
  for (const facet of FACETS) filters[facet] = address.get(facet) ?? "";
  if (location.hash === "" && entries.some((entry) => NEEDS_ATTENTION.includes(entry.severity))) {
    filters.severity = NEEDS_ATTENTION.join();
  }
  draw();
}

/** @param {number} step */
function turnPage(step) {
  drawRows(firstRow + step * PAGE_SIZE);
  if (find("rows", HTMLElement).getBoundingClientRect().top < 0) search.scrollIntoView();
}

const affected = new Set(data.entries.map(([resource]) => resource)).size;
find("totals", HTMLElement).textContent =
  `What the outputs could not state: ${count(entries.length, "entry", "entries")} ` +
  `in ${thousands(affected)} of ${count(data.typeCount, "type", "types")}. Click a severity or a bar to filter.`;

for (const facet of /** @type {const} */ (["code", "service"])) {
  for (const value of [...new Set(entries.map((entry) => entry[facet]))].sort()) menus[facet].add(new Option(value));
  menus[facet].addEventListener("change", () => choose({ [facet]: menus[facet].value }));
}
search.addEventListener("input", () => choose({ search: search.value }));
find("clear", HTMLElement).addEventListener("click", () => choose({ search: "", severity: "", code: "", service: "" }));
find("previous", HTMLElement).addEventListener("click", () => turnPage(-1));
find("next", HTMLElement).addEventListener("click", () => turnPage(1));
addEventListener("hashchange", readAddress);
readAddress();
