// Sorting, filtering and paging. The page is whole without it.
"use strict";

document.documentElement.classList.add("scripted");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {number} direction 1 or -1
 * @returns {HTMLTableRowElement[]}
 */
function sorted(rows, column, direction) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const entries = rows.map((row) => {
    const cell = row.cells[column];
    return { row, key: Number(cell.dataset.key), text: cell.firstChild?.textContent ?? "" };
  });
  const keyed = entries.filter((entry) => !Number.isNaN(entry.key));
  const others = entries.filter((entry) => Number.isNaN(entry.key));
  keyed.sort((a, b) => direction * (a.key - b.key));
  others.sort((a, b) => direction * collator.compare(a.text, b.text));
  return keyed.concat(others).map((entry) => entry.row);
}

/**
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function enliven(table) {
  const pageSize = 100;
  const body = table.tBodies[0];
  const original = Array.from(body.rows);
  const texts = new Map(original.map((row) => [row, (row.textContent ?? "").toLowerCase()]));
  /** @type {Set<string | undefined>} */
  const hidden = new Set();
  let rows = original;
  let shown = pageSize;

  const tools = make("div", { className: "tools" });
  const search = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  const count = make("span", { className: "dim count", role: "status" });
  const more = make("button", { className: "more", textContent: "Show more" });

  /** @param {number} most */
  const show = (most) => {
    const words = search.value.toLowerCase().split(/\s+/);
    const matching = rows.filter(
      (row) => !hidden.has(row.dataset.status) && words.every((word) => texts.get(row)?.includes(word)),
    );
    shown = most;
    body.replaceChildren(...matching.slice(0, shown));
    more.hidden = matching.length <= shown;
    count.textContent = `${body.rows.length} of ${matching.length} shown`;
  };

  tools.append(search);
  const statuses = new Set(original.map((row) => row.dataset.status));
  for (const status of statuses.size > 1 ? statuses : []) {
    const box = make("input", { type: "checkbox", checked: true, value: status });
    box.onchange = () => {
      if (!hidden.delete(status)) hidden.add(status);
      show(pageSize);
    };
    tools.appendChild(make("label", {})).append(box, ` ${status}`);
  }
  tools.append(count);
  search.oninput = () => show(pageSize);
  more.onclick = () => show(shown + 5 * pageSize);

  const heads = Array.from(table.querySelectorAll("th"));
  for (const head of heads.filter((cell) => !cell.classList.contains("plot"))) {
    head.replaceChildren(make("button", { textContent: head.textContent }));
    head.onclick = () => {
      const ascending = head.getAttribute("aria-sort") !== "ascending";
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      rows = sorted(original, head.cellIndex, ascending ? 1 : -1);
      show(pageSize);
    };
  }
  // A few figures need no filter.
  tools.hidden = table.classList.contains("fit") && original.length <= 20;
  table.parentElement?.before(tools);
  table.parentElement?.after(more);
  show(pageSize);
  table.classList.add("paged");
}

document.addEventListener("DOMContentLoaded", () => document.querySelectorAll("table").forEach(enliven));
