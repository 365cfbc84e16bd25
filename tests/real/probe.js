// Uses a report in a frame as a reader would, and leaves what it saw in the page's title.
"use strict";

function use(frame) {
  const page = frame.contentDocument;
  const visible = (selector) => [...page.querySelectorAll(selector)].filter((node) => node.getBoundingClientRect().width > 0);
  const names = () => visible("table:not(.fit) tbody tr").map((row) => row.cells[1].firstChild.textContent);
  const brightness = (colour) => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + Number(part), 0) / 3;
  const style = frame.contentWindow.getComputedStyle(page.body);
  const seen = {
    rows: names().length,
    plots: visible("svg, .bar").length,
    dark: brightness(style.backgroundColor) < 50 && brightness(style.color) > 200,
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    foreign: page.querySelectorAll("body img, body script, a").length,
    loaded: frame.contentWindow.performance.getEntriesByType("resource").length,
    first: names()[0],
  };
  const section = page.querySelector("table:not(.fit)").closest("section");
  const search = section.querySelector("input[type=search]");
  if (!search) return seen;
  section.querySelector(".more").click();
  seen.more = names().length;
  const now = [...page.querySelectorAll("th button")].find((button) => button.textContent === "Now");
  now.click();
  seen.lowest = names()[0];
  now.click();
  seen.highest = names()[0];
  page.querySelector("input[value=pass]")?.click();
  seen.failing = names().length;
  search.value = "DECODE n70x";
  search.dispatchEvent(new Event("input"));
  seen.found = names();
  return seen;
}

window.onload = () => {
  document.title = JSON.stringify(use(document.querySelector("iframe")));
};
