// The picture of a pair and the two sentences above it. The server lays the picture out.

import { byId, fill, html, svg } from "./dom.js";
import {
  candidatesOf,
  lineAt,
  lineKey,
  linesOf,
  nodeAt,
  nodeSubject,
  offsets,
  parseNodes,
  placeKey,
  state,
  subject,
} from "./state.js";

/** @import {Place, Subject} from "./state.js" */

const stage = byId("stage");
const picture = () => /** @type {SVGSVGElement} */ (stage.firstElementChild);
/** The elements that stand for each node and each line. @type {Map<string, Element[]>} */
const elements = new Map();

export const stageSize = () => [stage.clientWidth, stage.clientHeight];

export function drawPair() {
  const { sides, hits } = state.pair;
  const parsed = new DOMParser().parseFromString(state.pair.svg, "image/svg+xml");
  const drawn = document.adoptNode(parsed.documentElement);
  for (const title of drawn.querySelectorAll("title")) title.remove();
  for (const line of drawn.querySelectorAll(".link .line")) {
    line.before(svg("path", { class: "reach", d: line.getAttribute("d") ?? "" }));
  }
  drawn.append(svg("g", { id: "offers" }));
  stage.replaceChildren(drawn);

  const sentences = sides.map(({ words, leaves, rightToLeft }, side) => {
    const spans = words.map((word, n) =>
      html("span", { "data-key": `${side}.${leaves[n]}` }, word),
    );
    return html("p", { dir: rightToLeft ? "rtl" : "ltr" }, ...spans.flatMap((span) => [span, " "]));
  });
  fill(byId("sentences"), ...sentences);

  elements.clear();
  for (const element of document.querySelectorAll("main [data-key]")) {
    const key = element.getAttribute("data-key") ?? "";
    elements.set(key, [...(elements.get(key) ?? []), element]);
  }
  for (const [side, node] of hits) mark(placeKey({ side, node }), "hit");
}

/** @param {string} key @param {string} name */
function mark(key, name) {
  for (const element of elements.get(key) ?? []) element.classList.add(name);
}

/** Sizes the picture, and returns its scale. */
export function resize() {
  const { width, height } = picture().viewBox.baseVal;
  const [wide, high] = [(stage.offsetWidth - 16) / width, (stage.offsetHeight - 16) / height];
  const whole = Math.min(wide, high, 1.45);
  // A pair that is too long to show whole scrolls along its sentences, and if it can, only so.
  const across = Math.min(0.95, Math.max(0.7, state.pair.sideways ? wide : high));
  const scale = state.zoom ?? (whole >= 0.8 ? whole : across);
  picture().setAttribute("width", String(width * scale));
  picture().setAttribute("height", String(height * scale));
  byId("zoom").textContent = `${Math.round(100 * scale)}%`;
  return scale;
}

/** Lights up the subject: its words on both sides, its links, and its candidates. */
export function highlight() {
  const names = ["lit", "chosen", "picked", "clash"];
  for (const element of document.querySelectorAll(names.map((name) => `main .${name}`).join())) {
    element.classList.remove(...names);
  }
  const { place, nodes } = subject() ?? {};
  const light = (/** @type {number} */ side, /** @type {number[]} */ words) => {
    for (const n of words) mark(placeKey({ side, node: state.pair.sides[side].leaves[n] }), "lit");
  };
  if (place) {
    const own = offsets(place);
    const linked = state.pair.wordLinks.filter((link) => own.includes(link[place.side]));
    light(place.side, own);
    if (!nodes)
      light(
        1 - place.side,
        linked.map((link) => link[1 - place.side]),
      );
    for (const line of linesOf(place)) mark(lineKey(line.nodes), "lit");
    mark(placeKey(place), "chosen");
  }
  for (const [side, node] of nodes?.entries() ?? []) {
    light(side, offsets({ side, node }));
    mark(placeKey({ side, node }), place ? "lit" : "chosen");
  }
  mark(lineKey(nodes), "chosen");
  for (const other of lineAt(nodes)?.conflicts ?? []) mark(lineKey(other), "clash");
  mark(placeKey(state.picked), "picked");
  picture().classList.toggle("focused", Boolean(place ?? nodes));
  drawCandidates(place);
}

/** @param {Place} place */
function box(place) {
  const group = stage.querySelector(`[data-key="${placeKey(place)}"] rect`);
  const { x, y, width, height } = /** @type {SVGRectElement} */ (group).getBBox();
  return { x: x + width / 2, y: y + height / 2, width, height };
}

/** @param {?Place | undefined} place */
function drawCandidates(place) {
  const [width, height] = [46, 16];
  const { sideways } = state.pair;
  const frame = picture().viewBox.baseVal;
  /** @type {number[][]} */
  const taken = [];
  const offers = candidatesOf(place).map(({ nodes, score, path }, n) => {
    const side = 1 - (place?.side ?? 0);
    const other = { side, node: nodes[side] };
    const at = box(other);
    const outward = side === 0 ? -1 : 1;
    // Beside a phrase, and in the band beside a word, where it hides no label.
    let [x, y] = sideways ? [at.x, at.y - height - 2] : [at.x + (at.width + width) / 2 + 4, at.y];
    if (nodeAt(other).leaf && sideways)
      [x, y] = [at.x - outward * ((at.width + width) / 2 + 4), at.y];
    else if (nodeAt(other).leaf) [x, y] = [at.x, at.y - outward * ((at.height + height) / 2 + 3)];
    x = Math.min(Math.max(x, width / 2), frame.width - width / 2);
    while (taken.some((chip) => Math.abs(chip[0] - x) < width && Math.abs(chip[1] - y) < height)) {
      y -= outward * (height + 1);
    }
    taken.push([x, y]);
    return [
      lineAt(nodes) ? null : svg("path", { d: path }),
      svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
      svg("text", { x: x - 19, y: y + 4, class: "rank" }, String(n + 1)),
      svg("text", { x: x - 6, y: y + 4 }, score.toFixed(2)),
    ];
  });
  fill(
    byId("offers"),
    ...offers.map((offer) => offer[0]),
    ...offers.flatMap((offer) => offer.slice(1)),
  );
}

/** The node or line that an event happened on. @param {Event} event @returns {?Subject} */
export function subjectOf(event) {
  const element = event.target instanceof Element ? event.target.closest("[data-key]") : null;
  const key = element?.getAttribute("data-key");
  if (!key) return null;
  if (key.includes("-")) return { place: null, nodes: parseNodes(key) };
  const [side, node] = key.split(".").map(Number);
  return nodeSubject({ side, node });
}

/** Scrolls to where the sentences begin. */
export function rewind() {
  const [spareX, spareY] = [
    stage.scrollWidth - stage.clientWidth,
    stage.scrollHeight - stage.clientHeight,
  ];
  if (state.pair.sideways) stage.scrollTo(spareX / 2, 0);
  else stage.scrollTo(state.pair.sides[0].rightToLeft ? spareX : 0, spareY / 2);
}

/** Scrolls the selection into view. */
export function reveal() {
  const { place, nodes } = state.selected ?? {};
  const ends = Array.from(nodes ?? [], (node, side) => ({ side, node }));
  for (const end of [...ends.reverse(), place]) {
    const element = stage.querySelector(`[data-key="${placeKey(end)}"]`);
    element?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/**
 * The nearest node in a direction. Along the sentence, words lead to words and phrases to phrases.
 * @param {Place} from @param {number} dx @param {number} dy @returns {Place}
 */
export function neighbour(from, dx, dy) {
  const start = box(from);
  const isAlong = state.pair.sideways ? dy !== 0 : dx !== 0;
  const centre = (/** @type {Place} */ place) => {
    const at = box(place);
    // Words of any length stand in one column.
    const edge = state.pair.sideways && nodeAt(place).leaf ? (place.side - 0.5) * at.width : 0;
    return [Math.round(at.x + edge), Math.round(at.y)];
  };
  const [x, y] = nodeAt(from).leaf ? centre(from) : [start.x, start.y];
  let [best, least] = [from, Infinity];
  for (const [side, { nodes }] of state.pair.sides.entries()) {
    for (const [node, { leaf }] of nodes.entries()) {
      if (isAlong && (side !== from.side || leaf !== nodeAt(from).leaf)) continue;
      const [toX, toY] = centre({ side, node });
      const ahead = (toX - x) * dx + (toY - y) * dy;
      const aside = Math.abs((toX - x) * dy + (toY - y) * dx);
      const cost = isAlong ? ahead + aside / 100 : ahead + aside;
      if (ahead > 2 && cost < least) [best, least] = [{ side, node }, cost];
    }
  }
  return best;
}

// A mouse wheel moves a picture that is too wide and no more.
stage.addEventListener(
  "wheel",
  (event) => {
    if (stage.scrollHeight <= stage.clientHeight && !event.ctrlKey)
      stage.scrollLeft += event.deltaY;
  },
  { passive: true },
);
