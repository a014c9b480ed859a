// The dialogs: keys, comments, the consistency list and exporting.

import { api } from "./api.js";
import { button, byId, count, fill, html, key } from "./dom.js";
import { lineKey } from "./state.js";

/** @import {Child} from "./dom.js" */
/** @import {Occurrence} from "./api.js" */

export const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @param {string} title @param {Child[]} children */
function show(title, ...children) {
  const close = button("close", { class: "plain", "aria-label": "Close" }, key("Esc"));
  fill(dialog, html("header", {}, html("h2", {}, title), close), ...children);
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("textarea, input:checked, td button");
  if (first instanceof HTMLElement) first.focus();
}

/** @param {Record<string, [string[], string][]>} groups */
export function showKeys(groups) {
  const sections = Object.entries(groups).map(([title, rows]) => {
    const lines = rows.map(([keys, text]) =>
      html("p", {}, html("span", {}, ...keys.map(key)), text),
    );
    return html("section", {}, html("h3", {}, title), ...lines);
  });
  show("Keys", html("div", { class: "keys" }, ...sections));
}

/** @param {string} title @param {string} text @param {string} nodes */
export function showComment(title, text, nodes) {
  const field = html(
    "textarea",
    { id: "comment", rows: 4, dir: "auto", "aria-label": title },
    text,
  );
  const save = button(
    "save-comment",
    { class: "primary", "data-argument": nodes },
    "Save ",
    key("↵"),
  );
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    save.click();
  });
  show(title, field, html("footer", {}, html("output", { id: "outcome" }), save));
  field.setSelectionRange(text.length, text.length);
}

export async function showConsistency() {
  const { total, listed } = await api.consistency();
  const places = (/** @type {Occurrence[]} */ some, /** @type {number} */ all) => {
    const buttons = some.slice(0, 5).map(({ pair, nodes, is_decided }) => {
      const attributes = {
        class: is_decided && "decided",
        "data-argument": `${pair} ${lineKey(nodes)}`,
      };
      return button("open", attributes, `${is_decided ? "✓ " : ""}${pair + 1}`);
    });
    const rest = all - buttons.length;
    return html(
      "td",
      {},
      ...buttons,
      rest > 0 && html("span", { class: "quiet" }, `+${rest.toLocaleString("en")}`),
    );
  };
  const rows = listed.map((item) =>
    html(
      "tr",
      {},
      ...item.phrases.map((phrase) => html("td", {}, html("bdi", {}, phrase))),
      ...item.places.map((some, n) => places(some, item.counts[n])),
    ),
  );
  const head = ["Source", "Target", "Linked in", "Unlinked in"].map((name) => html("th", {}, name));
  const cut = total > listed.length ? ` These are the first ${listed.length}.` : "";
  show(
    "Consistency",
    html(
      "p",
      { class: "quiet" },
      `${count(total, "phrase pair")} linked in one place and unlinked in another.${cut} ✓ marks a person's decision.`,
    ),
    total > 0 && html("table", {}, html("tr", {}, ...head), ...rows),
  );
}

export function showExport() {
  const formats = [
    ["jsonl", "JSON Lines", "everything: trees, links, rejections, comments, authors and times"],
    ["stockholm", "Stockholm TreeAligner", "links with their authors, dates and comments"],
    ["links", "links", "one line of spans for each pair"],
  ];
  const choices = formats.map(([value, name, about], n) => {
    const radio = html("input", { type: "radio", name: "format", value, checked: n === 0 && "" });
    return html("label", {}, radio, name, html("span", { class: "quiet" }, about));
  });
  const write = button("write", { class: "primary" }, "Export ", key("↵"));
  const fields = html(
    "div",
    {},
    ...choices,
    html(
      "label",
      {},
      html("input", { type: "checkbox", id: "finished-only" }),
      "Only the work on finished pairs",
    ),
  );
  fields.addEventListener("keydown", (event) => event.key === "Enter" && write.click());
  show("Export", fields, html("footer", {}, html("output", { id: "outcome" }), write));
}

export async function writeExport() {
  const format = dialog.querySelector("[name=format]:checked")?.getAttribute("value") ?? "";
  byId("outcome").textContent = "Writing…";
  const files = await api.export(format, dialog.querySelector("#finished-only:checked") !== null);
  dialog
    .querySelector("output")
    ?.replaceChildren("Written:", ...files.map((file) => html("code", {}, file)));
}
