// Starts the page, and turns keys and clicks into commands.

import { api } from "./api.js";
import { commands, find, KEYS, open, pick, point } from "./commands.js";
import { dialog } from "./dialogs.js";
import { byId, input, tell } from "./dom.js";
import { search } from "./list.js";
import { resize, subjectOf } from "./stage.js";
import { lineKey, placeKey, state } from "./state.js";

let queue = Promise.resolve();
let waiting = 0;

/** Jobs run one after another, so that each key acts on what the one before it did. @param {() => unknown} job */
function run(job) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      await job();
    } catch (error) {
      const text = error instanceof Error ? error.message : String(error);
      tell(text[0].toUpperCase() + text.slice(1), true);
      dialog.querySelector("output")?.replaceChildren(text);
    }
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

const bindings = new Map(
  Object.values(KEYS).flatMap((rows) => rows.flatMap(([keys]) => Object.entries(keys))),
);

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (dialog.open || event.isComposing || !(target instanceof HTMLElement)) return;
  // The focus may linger in a dialog that has just closed.
  const isLive = !dialog.contains(target);
  if (isLive && target instanceof HTMLInputElement) {
    const { value } = target;
    if (key === "Enter") run(() => (target.id === "query" ? find(value.trim()) : goTo(value)));
    if (key === "Enter" || key === "Escape") target.blur();
    return;
  }
  if (isLive && target.matches("button, summary") && (key === "Enter" || key === " ")) return;
  let command = bindings.get(key);
  if (!event.getModifierState("AltGraph") && (event.ctrlKey || event.metaKey) && !event.altKey) {
    command = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  } else if (event.altKey && (key.length > 1 || /[a-z0-9]/.test(key))) {
    return;
  }
  if (!command) return;
  event.preventDefault();
  // A key that is held down must not finish pairs unseen.
  if (command !== "finish" || !event.repeat) run(() => commands[command](key));
});

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  const { command, argument } = button?.dataset ?? {};
  // A double click must not finish the next pair unseen.
  if (command && (command !== "finish" || event.detail < 2))
    run(() => commands[command](argument ?? ""));
  // After a click with the mouse, Space and Enter go on working on the picture.
  if (event.detail > 0) button?.blur();
});

/** @param {string} text */
function goTo(text) {
  const number = Number(text.replace(/[\s,.]/g, ""));
  if (Number.isInteger(number) && number >= 1) return open(number - 1);
  throw new Error("Pairs are counted from 1.");
}

/** @param {?import("./state.js").Subject} hovered */
function hover(hovered) {
  const [before, now] = [state.hovered, hovered].map(
    (it) => `${placeKey(it?.place)} ${lineKey(it?.nodes)}`,
  );
  if (before === now) return;
  state.hovered = hovered;
  point();
}

for (const area of [byId("stage"), byId("sentences")]) {
  area.addEventListener("pointermove", (event) => hover(subjectOf(event)));
  area.addEventListener("pointerleave", () => hover(null));
  area.addEventListener("click", (event) => {
    const [chosen, { pair }] = [subjectOf(event), state.pair];
    run(() => pair === state.pair.pair && pick(chosen));
  });
}

input("query").addEventListener("input", () => input("query").value || run(() => find("")));
window.addEventListener("hashchange", () => run(() => goTo(location.hash.slice(1))));
window.addEventListener("resize", () => state.pair.svg && resize());
window.addEventListener(
  "beforeunload",
  (event) => byId("saved").textContent === "Saving…" && event.preventDefault(),
);
// Another tab may have changed the pair meanwhile.
document.addEventListener(
  "visibilitychange",
  () => document.hidden || run(() => open(state.pair.pair)),
);

run(async () => {
  state.session = await api.session();
  const first = await search("");
  const asked = Number(location.hash.slice(1));
  const isPair = Number.isInteger(asked) && asked >= 1 && asked <= state.session.counts.pairs;
  if (isPair) await open(asked - 1);
  else if (state.session.counts.disputed > 0) await find("is:disputed");
  else await open(state.order === "doubt" ? first : state.session.start);
});
