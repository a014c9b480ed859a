// The pairs that the search found, in the chosen order, a hundred at a time.

import { api } from "./api.js";
import { button, byId, count, fill, html } from "./dom.js";
import { state } from "./state.js";

/** @import {Row} from "./api.js" */

const PAGE = 100;
/** It stays as it is while its pairs are edited. @type {number[]} */
let found = [];

/** @param {string} query */
export async function search(query) {
  found = await api.search(query, state.order);
  state.query = query;
  return found[0];
}

/** The pair `step` places from the open one. @param {number} step @returns {number | undefined} */
export function beside(step) {
  const index = found.indexOf(state.pair.pair);
  return index < 0 ? found[0] : found[index + step];
}

/** The next pair of the list that still needs work, going round at the end. */
export async function nextOpen() {
  const index = found.indexOf(state.pair.pair) + 1;
  const ahead = found.slice(index).concat(found.slice(0, index));
  for (let start = 0; start < ahead.length; start += PAGE) {
    const rows = await api.rows(ahead.slice(start, start + PAGE));
    const open = rows.find((row) => row.doubt > 0 || row.disputed || row.flagged);
    if (open) return open.pair;
  }
  return undefined;
}

/** @param {Row} row */
function badge(row) {
  if (row.flagged) return html("span", { class: "doubtful", title: "The trees have changed" }, "⚑");
  if (row.disputed) return html("span", { class: "disputed", title: "In dispute" }, "≠");
  if (row.finished) return html("span", { class: "accepted", title: "Finished" }, "✓");
  const title = "The share of its links that are expected to be wrong";
  return html("span", { title }, `${row.edited ? "✎ " : ""}${Math.round(100 * row.doubt)}%`);
}

/** Shows the part of the list that begins at `first`, or the one with the open pair. @param {number} [first] */
export async function drawList(first) {
  const start = first ?? Math.max(0, Math.floor(found.indexOf(state.pair.pair) / PAGE) * PAGE);
  const rows = (await api.rows(found.slice(start, start + PAGE))).map((row) =>
    button(
      "open",
      {
        class: "row",
        tabindex: -1,
        "data-argument": row.pair,
        "aria-current": row.pair === state.pair.pair && "true",
      },
      html("span", { class: "number" }, String(row.pair + 1)),
      html("span", { dir: "auto" }, row.sentences[0]),
      badge(row),
      html("span", { dir: "auto" }, row.sentences[1]),
    ),
  );
  const more = (/** @type {number} */ to, /** @type {string} */ text) =>
    to >= 0 &&
    to < found.length &&
    button("page", { class: "plain more", "data-argument": to }, text);
  const { comparison } = state.session;
  const { flagged, disputed } = state.pair.counts;
  const shortcut = (/** @type {string} */ query, /** @type {string} */ text) =>
    button("find", { class: "plain more", "data-argument": query }, text);
  fill(byId("list"), more(start - PAGE, "Earlier"), ...rows, more(start + PAGE, "Later"));
  fill(byId("found"), count(found.length, "pair"));
  fill(
    byId("alerts"),
    flagged > 0 && shortcut("is:flagged", `⚑ ${count(flagged, "pair")} with changed trees`),
    comparison &&
      shortcut(
        "is:disputed",
        `≠ ${disputed} of ${count(comparison.pairs, "pair")} in dispute · F ${(100 * comparison.agreement).toFixed(1)}`,
      ),
  );
  byId("order").textContent = state.order === "doubt" ? "Most doubtful first ▾" : "Corpus order ▾";
  if (first === undefined)
    byId("list").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  else byId("list").scrollTop = 0;
}
