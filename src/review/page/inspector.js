// The panel that describes the subject, and the bars around the picture.

import { button, byId, count, fill, html, input, key } from "./dom.js";
import {
  candidatesOf,
  lineAt,
  lineKey,
  nodeAt,
  phrase,
  state,
  subject,
  undecided,
} from "./state.js";

/** @import {Line, Nodes, Remark} from "./api.js" */
/** @import {Place} from "./state.js" */

/** @param {Place} place */
const named = (place) =>
  html(
    "span",
    { class: "named" },
    html("b", {}, nodeAt(place).label),
    html("bdi", {}, phrase(place)),
  );

/** @param {Nodes} nodes */
const ends = (nodes) => nodes.map((node, side) => named({ side, node }));

/** @param {{author: ?string, time: ?string}} signed */
function signature({ author, time }) {
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
  const when = time?.endsWith("Z") ? new Date(time).toLocaleString(undefined, style) : time;
  return [author, when].filter(Boolean).join(", ");
}

/** @param {Remark} remark */
const quoted = (remark) =>
  html(
    "blockquote",
    {},
    html("p", { dir: "auto" }, remark.text),
    html("small", {}, signature(remark)),
  );

/** @param {Nodes} nodes @param {string} [note] */
const lineButton = (nodes, note) =>
  button(
    "select",
    { class: "item", "data-argument": lineKey(nodes) },
    html("span", { class: "ends" }, ...ends(nodes)),
    note && html("span", { class: "score" }, note),
  );

/** @param {Nodes} nodes @param {Line | undefined} line */
function aboutLine(nodes, line) {
  const status = line
    ? ({ proposed: "undecided", disputed: "in dispute" }[String(line.status)] ?? line.status)
    : "not linked";
  const isAccepted = line?.status === "accepted";
  const action = (
    /** @type {string} */ command,
    /** @type {string} */ name,
    /** @type {string} */ letter,
    pressed = false,
  ) =>
    button(
      pressed ? "undecide" : command,
      { "aria-pressed": String(pressed) },
      name,
      " ",
      key(letter),
    );
  const comment = state.pair.comments.find((remark) => lineKey(remark.nodes) === lineKey(nodes));
  const votes = line?.votes?.map((kind, n) =>
    html(
      "p",
      { class: "vote" },
      html("span", {}, state.session.comparison?.names[n]),
      html("b", {}, kind ?? "no link"),
    ),
  );
  return [
    html(
      "p",
      { class: "heading" },
      html("span", { class: `status ${line?.status}` }, line?.fuzzy ? `${status}, fuzzy` : status),
      html(
        "span",
        { class: "quiet" },
        line && (line.score === null ? signature(line) : `score ${line.score.toFixed(2)}`),
      ),
    ),
    html("div", { class: "subject" }, ...ends(nodes)),
    html(
      "div",
      { class: "actions" },
      action("good", "Good", "g", isAccepted && !line.fuzzy),
      action("fuzzy", "Fuzzy", "f", isAccepted && line.fuzzy),
      action("reject", "Reject", "x", line?.status === "rejected"),
      button("comment", { "aria-label": "Comment" }, "✎ ", key("c")),
    ),
    ...(votes ?? []),
    comment && quoted(comment),
    Boolean(line?.conflicts.length) && html("h2", { class: "problem" }, "Conflicts with"),
    ...(line?.conflicts.map((other) => lineButton(other)) ?? []),
  ];
}

/** @param {Place} place */
function aboutNode(place) {
  const candidates = candidatesOf(place).map(({ nodes, score }, n) => {
    const side = 1 - place.side;
    const status = lineAt(nodes)?.linked
      ? "linked, "
      : lineAt(nodes)?.status === "rejected"
        ? "rejected, "
        : "";
    return button(
      "candidate",
      { class: "item", "data-argument": n + 1 },
      key(String(n + 1)),
      named({ side, node: nodes[side] }),
      html("span", { class: "score" }, status + score.toFixed(2)),
    );
  });
  const features = nodeAt(place).features.map((feature) => feature.join(" "));
  return [
    html("h2", {}, candidates.length ? "Best candidates" : "No likely candidates"),
    ...candidates,
    features.length > 0 && html("p", { class: "quiet features" }, features.join(" · ")),
  ];
}

function aboutPair() {
  const open = undecided();
  const note = (/** @type {Line} */ line) =>
    line.status === "disputed" ? "≠" : line.score?.toFixed(2);
  const comments = state.pair.comments.flatMap((remark) => [
    remark.nodes && lineButton(remark.nodes),
    quoted(remark),
  ]);
  const heading = open[0]?.status === "disputed" ? "In dispute " : "Least sure ";
  return [
    ...comments,
    open.length > 0 && html("h2", {}, heading, key("d")),
    ...open.slice(0, 4).map((line) => lineButton(line.nodes, note(line))),
    html(
      "p",
      { class: "quiet hint" },
      "Click a node in each tree to link them. ",
      key("?"),
      " lists the keys.",
    ),
    button("remark", { class: "plain" }, "Comment on this pair ", key("C")),
  ];
}

export function drawInspector() {
  const { place, nodes } = subject() ?? {};
  const unlinked = (/** @type {Place} */ own) => [
    html("p", { class: "heading" }, html("span", { class: "status" }, "not linked")),
    html("div", { class: "subject" }, named(own)),
  ];
  fill(
    byId("inspector"),
    ...(nodes ? aboutLine(nodes, lineAt(nodes)) : place ? unlinked(place) : aboutPair()),
    ...(place ? aboutNode(place) : []),
  );
}

function notices() {
  const { oversize, outdated, sides } = state.pair;
  const changed = outdated.map(({ sentences, decisions }) => {
    const fitting = decisions.filter(([, fits]) => fits).length;
    const items = decisions.map(([text, fits]) =>
      html("li", {}, fits ? text : html("del", {}, text)),
    );
    return html(
      "div",
      { class: "notice" },
      html(
        "details",
        {},
        html(
          "summary",
          {},
          `⚑ The trees have changed since ${count(decisions.length, "decision")} on this pair. None of them applies now.`,
        ),
        ...sentences.map((sentence) => html("p", { dir: "auto" }, sentence)),
        html("ul", {}, ...items),
      ),
      fitting > 0 && button("restore", {}, `Restore the ${fitting} on unchanged nodes`),
      button("dismiss", {}, "Dismiss"),
    );
  });
  const lacking = sides.findIndex((side) => side.nodes.length === 0);
  const text = oversize
    ? "This pair is too large to show or to align."
    : `This pair has no ${["source", "target"][lacking]} tree.`;
  return [...changed, lacking >= 0 && html("div", { class: "notice" }, text)];
}

/** @param {boolean} canUndo @param {boolean} canRedo */
export function drawBars(canUndo, canRedo) {
  const { pair, counts, finished, lines } = state.pair;
  const number = (/** @type {number} */ n) => n.toLocaleString("en");
  document.title = `${pair + 1} · ${state.pair.document} · treelink`;
  byId("title").textContent = state.pair.document;
  byId("title").title = `${state.session.author}, saving to ${state.session.journals.join(", ")}`;
  input("number").value = String(pair + 1);
  byId("total").textContent = `of ${number(counts.pairs)}`;
  byId("progress").setAttribute("value", String(counts.finished / counts.pairs));
  byId("finished").textContent = `${number(counts.finished)} finished`;
  byId("undo").toggleAttribute("disabled", !canUndo);
  byId("redo").toggleAttribute("disabled", !canRedo);
  const isDone = finished && !lines.some((line) => line.status === "disputed");
  fill(byId("finish"), isDone ? "✓ Finished · reopen " : "Finish pair ", key(isDone ? "r" : "↵"));
  byId("finish").className = isDone ? "done" : "primary";
  byId("finish").dataset.command = isDone ? "reopen" : "finish";
  byId("view").textContent = `View: ${state.view}`;
  fill(byId("notices"), ...notices());

  const among = (/** @type {string} */ status) =>
    lines.filter((line) => line.status === status).length;
  /** @type {[string, string, number][]} */
  const kinds = [
    ["accepted", "accepted", among("accepted")],
    ["proposed", "undecided", among("proposed")],
    ["doubtful", "? doubtful", among("doubtful")],
    ["fuzzy", "fuzzy", lines.filter((line) => line.fuzzy).length],
    ["rejected", "× rejected", among("rejected")],
    ["disputed", "≠ in dispute", among("disputed")],
    ["conflict", "! in conflict", lines.filter((line) => line.conflicts.length).length],
  ];
  const shown = kinds.filter((kind) => kind[2] > 0);
  fill(
    byId("tally"),
    ...shown.map(([name, text, n]) =>
      html("span", { class: name }, text, html("b", {}, String(n))),
    ),
  );
}
