// Everything that a key or a button can do. The page shows an edit only once the server has saved it.

import { api, Refusal } from "./api.js";
import {
  dialog,
  showComment,
  showConsistency,
  showExport,
  showKeys,
  writeExport,
} from "./dialogs.js";
import { byId, count, input, tell } from "./dom.js";
import { drawBars, drawInspector } from "./inspector.js";
import { beside, drawList, nextOpen, search } from "./list.js";
import { drawPair, highlight, neighbour, resize, reveal, rewind, stageSize } from "./stage.js";
import {
  candidatesOf,
  lineAt,
  lineKey,
  nodeSubject,
  parseNodes,
  placeKey,
  refreshed,
  state,
  subject,
  undecided,
} from "./state.js";

/** @import {Action, Kind, Line, Nodes, Pair} from "./api.js" */
/** @import {Subject} from "./state.js" */

/** The pair of each edit that this tab can undo, and of each that it can redo. @type {number[][]} */
const trails = [[], []];
/** The revision of each pair after this tab's last edit of it. @type {Map<number, string>} */
const leftAt = new Map();

export function point() {
  highlight();
  drawInspector();
}

/** @param {number} pair */
function wanted(pair, mayTurn = false) {
  const [width, height] = stageSize().map(String);
  // A pair does not turn while it is being worked on.
  const kept = pair === state.pair.pair && !mayTurn ? state.pair.sideways : null;
  const sideways = state.view === "auto" ? kept : state.view === "sideways";
  const rest = {
    pair: String(pair),
    width,
    height,
    edgeLabels: String(state.edgeLabels),
    query: state.query,
  };
  return sideways === null ? rest : { ...rest, sideways: String(sideways) };
}

/** @param {Pair} pair */
async function show(pair) {
  const isNew = pair.pair !== state.pair.pair;
  const { scrollLeft, scrollTop } = byId("stage");
  state.pair = pair;
  if (isNew) Object.assign(state, { selected: null, hovered: null, picked: null });
  Object.assign(state, { selected: refreshed(state.selected), hovered: refreshed(state.hovered) });
  history.replaceState(null, "", `#${pair.pair + 1}`);
  drawBars(pair.history[0] || trails[0].length > 0, pair.history[1] || trails[1].length > 0);
  drawPair();
  resize();
  if (isNew) rewind();
  else byId("stage").scrollTo(scrollLeft, scrollTop);
  point();
  await drawList();
}

/** @param {number | undefined} pair */
export async function open(pair) {
  if (pair !== undefined) await show(await api.pair(wanted(pair)));
}

/** @param {Action} action */
async function save(action) {
  const { pair, revision } = state.pair;
  const saved = byId("saved");
  Object.assign(saved, { textContent: "Saving…", className: "" });
  const answer = await api.edit(wanted(pair), revision, action).catch(async (error) => {
    Object.assign(saved, { textContent: "Not saved", className: "problem" });
    if (error instanceof Refusal && error.status === 409) await open(pair);
    throw new Error(`Not saved: ${error.message}`);
  });
  if (action.do !== "undo" && action.do !== "redo") trails[1] = [];
  trails[action.do === "undo" ? 1 : 0].push(pair);
  leftAt.set(pair, answer.revision);
  Object.assign(saved, { textContent: "✓ Saved", className: "" });
  tell();
  await show(answer);
}

/** Undoes or redoes this tab's last edit, wherever it was, or else the open pair's. @param {0 | 1} way */
async function retrace(way) {
  const pair = trails[way].pop() ?? state.pair.pair;
  if (pair !== state.pair.pair) {
    await open(pair);
    if (state.pair.revision !== leftAt.get(pair))
      return tell("This pair has changed since your edit. Look at it first.");
  }
  const step = ["undo", "redo"][way];
  if (state.pair.history[way]) await save({ do: step });
  else tell(`There is nothing to ${step}.`);
}

/** @param {?Subject} selected */
function select(selected) {
  Object.assign(state, { selected, hovered: null });
  point();
  reveal();
}

/** @param {Nodes} nodes */
const selectLine = (nodes) => select({ place: { side: 0, node: nodes[0] }, nodes });

/** Selects the line `step` places from the subject among `lines`. @param {Line[]} lines @param {number} step */
function walk(lines, step) {
  if (lines.length === 0) return tell("No such link is left in this pair.");
  const index = lines.findIndex((line) => lineKey(line.nodes) === lineKey(subject()?.nodes));
  selectLine(lines[index < 0 ? 0 : (index + step + lines.length) % lines.length].nodes);
}

/** @param {number} dx @param {number} dy */
function move(dx, dy) {
  const { place, nodes } = subject() ?? {};
  const from = place ?? (nodes && { side: 0, node: nodes[0] });
  const first = state.pair.sides[0].leaves[0];
  if (from) select(nodeSubject(neighbour(from, dx, dy)));
  else if (first !== undefined) select(nodeSubject({ side: 0, node: first }));
}

/** @param {Nodes} nodes @param {Kind} [kind] */
async function accept(nodes, kind) {
  Object.assign(state, {
    picked: null,
    hovered: null,
    selected: { place: subject()?.place ?? null, nodes },
  });
  await save({ do: "accept", nodes, kind: kind ?? (lineAt(nodes)?.fuzzy ? "fuzzy" : "good") });
}

/** @param {(nodes: Nodes) => unknown} act */
function onLine(act) {
  const nodes = subject()?.nodes;
  state.picked = null;
  return nodes ? act(nodes) : tell("Point at a link first, or select one with j, k or d.");
}

/** The first node of a link, or the second. @param {?Subject} chosen */
export async function pick(chosen) {
  const [place, first] = [chosen?.place ?? null, state.picked];
  Object.assign(state, { selected: chosen, hovered: null });
  if (place && first && first.side !== place.side) {
    return accept(first.side === 0 ? [first.node, place.node] : [place.node, first.node], "good");
  }
  state.picked = placeKey(place) === placeKey(first) ? null : place;
  point();
}

function cross() {
  const { place, nodes } = subject() ?? {};
  const side = 1 - (place?.side ?? 0);
  const node = (nodes ?? candidatesOf(place)[0]?.nodes)?.[side];
  const { sides } = state.pair;
  if (node !== undefined)
    select({ place: { side, node }, nodes: nodes ?? nodeSubject({ side, node }).nodes });
  else if (sides[side].leaves.length) select(nodeSubject({ side, node: sides[side].leaves[0] }));
}

/** @param {?Nodes} nodes */
function comment(nodes) {
  const old = state.pair.comments.find((remark) => lineKey(remark.nodes) === lineKey(nodes));
  showComment(`Comment on this ${nodes ? "link" : "pair"}`, old?.text ?? "", lineKey(nodes));
}

async function finish() {
  const { finished, lines, outdated } = state.pair;
  if (outdated.length) return tell("Restore or dismiss the earlier decisions first.");
  if (!finished || lines.some((line) => line.status === "disputed")) await save({ do: "finish" });
  const next = await nextOpen();
  if (next === undefined) tell("Every pair of this list is finished.");
  await open(next);
}

/** @param {string} query */
export async function find(query) {
  input("query").value = query;
  const first = await search(query);
  tell(first === undefined ? "No pair matches." : "");
  await open(query || state.order === "doubt" ? (first ?? state.pair.pair) : state.pair.pair);
}

/** @param {?number} factor */
function zoom(factor) {
  state.zoom = factor && Math.min(4, Math.max(0.2, resize() * factor));
  resize();
  reveal();
}

/** @param {"order" | "view"} setting @param {string[]} values */
function cycle(setting, values) {
  state[setting] = values[(values.indexOf(state[setting]) + 1) % values.length];
  sessionStorage.setItem(setting, state[setting]);
}

/**
 * Each command gets the argument of its button, or the key that was pressed.
 * @type {Record<string, (argument: string) => unknown>}
 */
export const commands = {
  left: () => move(-1, 0),
  right: () => move(1, 0),
  up: () => move(0, -1),
  down: () => move(0, 1),
  cross,
  pick: () => pick(subject()),
  clear() {
    state.picked = null;
    select(null);
  },
  forward: () => walk(state.pair.lines, 1),
  back: () => walk(state.pair.lines, -1),
  doubtful: () => walk(undecided(), 1),
  select: (nodes) => selectLine(parseNodes(nodes)),
  accept: () => onLine(accept),
  good: () => onLine((nodes) => accept(nodes, "good")),
  fuzzy: () => onLine((nodes) => accept(nodes, "fuzzy")),
  reject: () => onLine((nodes) => save({ do: "reject", nodes })),
  undecide: () => onLine((nodes) => save({ do: "undecide", nodes })),
  candidate(rank) {
    const candidate = candidatesOf(subject()?.place)[Number(rank) - 1];
    return candidate && accept(candidate.nodes, "good");
  },
  comment: () => comment(subject()?.nodes ?? null),
  remark: () => comment(null),
  async "save-comment"(nodes) {
    await save({
      do: "comment",
      nodes: nodes ? parseNodes(nodes) : null,
      text: input("comment").value,
    });
    dialog.close();
  },
  undo: () => retrace(0),
  redo: () => retrace(1),
  finish,
  reopen: () => state.pair.finished && save({ do: "reopen" }),
  restore: () => state.pair.outdated.length && save({ do: "restore" }),
  dismiss: () => state.pair.outdated.length && save({ do: "dismiss" }),
  next: () => open(beside(1)),
  previous: () => open(beside(-1)),
  async open(argument) {
    const [pair, nodes] = argument.split(" ");
    dialog.close();
    await open(Number(pair));
    if (nodes) selectLine(parseNodes(nodes));
  },
  page: (first) => drawList(Number(first)),
  number: () => input("number").select(),
  search: () => input("query").select(),
  find,
  order() {
    cycle("order", ["corpus", "doubt"]);
    return find(state.query);
  },
  async view() {
    cycle("view", ["auto", "stacked", "sideways"]);
    await show(await api.pair(wanted(state.pair.pair, true)));
    reveal();
  },
  edges() {
    state.edgeLabels = !state.edgeLabels;
    return open(state.pair.pair);
  },
  larger: () => zoom(1.15),
  smaller: () => zoom(1 / 1.15),
  fit: () => zoom(null),
  async consistency() {
    tell("Comparing phrases…");
    await showConsistency();
    tell();
  },
  async retrain() {
    tell("Retraining…");
    const pairs = await api.retrain();
    await search(state.query);
    await open(state.pair.pair);
    tell(
      `The scorer has learned from ${count(pairs, "finished pair")}, and the undecided links are new.`,
    );
  },
  export: showExport,
  write: writeExport,
  close: () => dialog.close(),
  help() {
    /** @type {Record<string, [string[], string][]>} */
    const groups = {};
    for (const [title, rows] of Object.entries(KEYS)) {
      groups[title] = rows.map(([keys, text]) => [
        Object.keys(keys).map((key) => NAMES[key] ?? key),
        text,
      ]);
    }
    showKeys(groups);
  },
};

/** @type {Record<string, string>} */
const NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Escape: "Esc",
  Enter: "↵",
};

/** Each row has keys with their commands, and what the help says of them. @type {Record<string, [Record<string, string>, string][]>} */
export const KEYS = {
  Select: [
    [{ d: "doubtful" }, "The least sure link, then the next"],
    [{ j: "forward", k: "back" }, "The next or the previous link"],
    [
      { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" },
      "The nearest node",
    ],
    [{ s: "cross" }, "The other tree"],
    [{ Escape: "clear" }, "Nothing"],
  ],
  Decide: [
    [{ " ": "pick" }, "Pick a node; one in each tree makes a link"],
    [{ 1: "candidate", 2: "candidate", 3: "candidate" }, "Link the node to that candidate"],
    [{ a: "accept" }, "Accept the link"],
    [{ g: "good", f: "fuzzy" }, "Accept it as good, or as fuzzy"],
    [{ x: "reject", Delete: "reject" }, "Reject it"],
    [{ u: "undecide" }, "Withdraw the decision on it"],
    [{ c: "comment", C: "remark" }, "Comment on it, or on the pair"],
    [{ z: "undo", y: "redo" }, "Undo or redo, also with Ctrl or ⌘"],
  ],
  Pairs: [
    [{ Enter: "finish" }, "Accept all links, finish, and go on"],
    [{ r: "reopen" }, "Reopen a finished pair"],
    [{ n: "next", p: "previous" }, "The next or the previous pair"],
    [{ "#": "number" }, "Go to a number"],
    [{ "/": "search" }, 'Search: word, "two words", pre*, source:word, label:NP, NP->PP, is:open'],
    [{ o: "order" }, "Corpus order, or most doubtful first"],
    [{ R: "restore", D: "dismiss" }, "Restore or dismiss work on changed trees"],
  ],
  More: [
    [{ v: "view" }, "Turn the picture"],
    [{ e: "edges" }, "Show edge labels"],
    [{ "+": "larger", "-": "smaller", 0: "fit" }, "Zoom in, out, or to fit"],
    [{ l: "consistency" }, "The consistency list"],
    [{ T: "retrain" }, "Retrain on the finished pairs"],
    [{ w: "export" }, "Export"],
    [{ "?": "help" }, "These keys"],
  ],
};
