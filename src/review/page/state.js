// What the page shows, and what the annotator is pointing at.

/** @import {Nodes, Pair, Session} from "./api.js" */
/** @typedef {{side: number, node: number}} Place */
/** @typedef {{place: ?Place, nodes: ?Nodes}} Subject A node, a link, or a node with its link. */

export const state = {
  /** Both are loaded before anything is drawn. */
  session: /** @type {Session} */ ({}),
  pair: /** @type {Pair} */ ({}),
  /** @type {?Subject} */
  selected: null,
  /** @type {?Subject} */
  hovered: null,
  /** @type {?Place} The first node of a link that is being made. */
  picked: null,
  query: "",
  order: sessionStorage.getItem("order") ?? "corpus",
  view: sessionStorage.getItem("view") ?? "auto",
  edgeLabels: false,
  /** @type {?number} With null, the picture is fitted to the window. */
  zoom: null,
};

/** What the inspector shows and the keys act on. */
export const subject = () => state.hovered ?? state.selected;

/** @param {?Nodes | undefined} nodes */
export const lineKey = (nodes) => nodes?.join("-") ?? "";

/** @param {?Place | undefined} place */
export const placeKey = (place) => (place ? `${place.side}.${place.node}` : "");

/** @param {string} key @returns {Nodes} */
export function parseNodes(key) {
  const [source, target] = key.split("-");
  return [Number(source), Number(target)];
}

/** @param {?Nodes | undefined} nodes */
export const lineAt = (nodes) =>
  state.pair.lines.find((line) => lineKey(line.nodes) === lineKey(nodes));

/** @param {Place} place */
export const nodeAt = ({ side, node }) => state.pair.sides[side].nodes[node];

/** The offsets of the words under a node. @param {Place} place */
export const offsets = (place) =>
  nodeAt(place).blocks.flatMap(([start, end]) =>
    Array.from({ length: end - start }, (_, n) => start + n),
  );

/** @param {Place} place */
export function phrase(place) {
  const { words } = state.pair.sides[place.side];
  return nodeAt(place)
    .blocks.map(([start, end]) => words.slice(start, end).join(" "))
    .join(" … ");
}

/** The lines of a node, or else those of its unary chain; links come first. @param {Place} place */
export function linesOf(place) {
  const { side, node } = place;
  const { lines } = state.pair;
  const own = lines.filter((line) => line.nodes[side] === node);
  const chain = lines.filter(
    (line) => nodeAt({ side, node: line.nodes[side] }).top === nodeAt(place).top,
  );
  return (own.length ? own : chain).sort((a, b) => Number(b.linked) - Number(a.linked));
}

/** @param {Place} place @returns {Subject} */
export const nodeSubject = (place) => ({ place, nodes: linesOf(place)[0]?.nodes ?? null });

/** The best partners of a node, best first. @param {?Place | undefined} place */
export function candidatesOf(place) {
  if (!place) return [];
  const { top } = nodeAt(place);
  return state.pair.candidates.filter(({ nodes }) => nodes[place.side] === top).slice(0, 3);
}

/** A subject that may be out of date after an edit, as it is now. @param {?Subject} old */
export function refreshed(old) {
  if (old?.place && !lineAt(old.nodes)) return nodeSubject(old.place);
  return old;
}

/** The lines that wait for a decision: disputed ones first, then by rising score. */
export function undecided() {
  const open = state.pair.lines.filter((line) => !["accepted", "rejected"].includes(line.status));
  const rank = (/** @type {typeof open[0]} */ line) =>
    line.status === "disputed" ? -1 : (line.score ?? 1);
  return open.sort((a, b) => rank(a) - rank(b));
}
