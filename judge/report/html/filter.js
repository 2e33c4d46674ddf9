"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const bar = document.getElementById("filter");
const [input, select, output] = bar ? bar.children : [];
const passes = (verdict) => /^(AC|SKIP)/.test(verdict);

// A row stays if each word is in its names. Failing that, it stays with just those of its tests that fit.
function filterRow(row, problem, words) {
  const { verdict, who = "" } = row.dataset;
  const names = `${problem} ${who} ${verdict} ${row.querySelector("span").textContent}`.toLowerCase();
  const rest = words.filter((word) => !names.includes(word));
  const fits = (name) => rest.every((word) => name.toLowerCase().includes(word));
  let found = rest.length === 0;
  for (const line of all(".tests tbody tr", row)) {
    line.hidden = !fits(line.cells[0].textContent) || (!!select.value && passes(line.cells[1].textContent));
    found ||= !line.hidden;
  }
  for (const failure of all("[data-test]", row)) {
    failure.hidden = !fits(failure.dataset.test);
    found ||= !failure.hidden;
  }
  const wanted = { "": true, failed: !passes(verdict), bad: row.classList.contains("bad") }[select.value];
  row.hidden = !(found && wanted);
  return { row, byTest: rest.length > 0 };
}

function filter() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = [];
  for (const section of all(".problem")) {
    const problem = section.querySelector("h2").textContent;
    const rows = all(".row", section).map((row) => filterRow(row, problem, words));
    const kept = rows.filter(({ row }) => !row.hidden);
    section.hidden = kept.length === 0;
    shown.push(...kept);
  }
  const people = new Set(shown.map(({ row }) => row.dataset.who));
  const isOn = words.length > 0 || !!select.value;
  for (const line of all("#people tbody tr")) line.hidden = isOn && !people.has(line.cells[0].textContent);
  for (const { row, byTest } of shown.length <= 50 ? shown : []) {
    row.parentElement.open = true;
    if (byTest) for (const part of [row, ...all(".tests", row)]) part.open = true;
  }
  output.value = isOn ? `${shown.length} of ${all(".row").length}` : "";
}

function reveal(id) {
  const row = document.getElementById(id);
  if (!row?.matches(".row")) return;
  row.hidden = row.parentElement.hidden = false;
  row.open = row.parentElement.open = true;
  row.scrollIntoView();
}

if (bar) {
  bar.hidden = false;
  bar.addEventListener("input", filter);
  addEventListener("click", ({ target }) => reveal(target.closest("a")?.getAttribute("href").slice(1)));
  reveal(location.hash.slice(1));
}
