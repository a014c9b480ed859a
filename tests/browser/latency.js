// Times a running review: node latency.js ADDRESS. It edits, so give the review a scratch --work file.

const [address] = process.argv.slice(2);
/** @type {Record<string, number[]>} */
const times = {};

/** @param {string} name @param {string} path @param {unknown} [body] */
async function timed(name, path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const start = performance.now();
  const response = await fetch(`${address}api/${path}`, body === undefined ? {} : post);
  const text = await response.text();
  times[name] = [...(times[name] ?? []), performance.now() - start];
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
}

const { pairs } = (await timed("session", "session")).counts;
for (let n = 0; n < 1000; n++) {
  const wanted = `?pair=${(n * 104729) % pairs}&width=1060&height=560`;
  const { revision, lines } = await timed("open a pair", `pair${wanted}`);
  const nodes = lines[n % lines.length]?.nodes;
  const action =
    nodes && n % 5 ? { do: n % 2 ? "reject" : "accept", kind: "good", nodes } : { do: "finish" };
  await timed("edit, save and link again", `edit${wanted}`, { revision, action });
}
for (const query of ["", "government", "NP->PP"])
  await timed("search", `search?order=doubt&query=${query}`);
await timed("consistency list", "consistency");
await timed("retrain", "retrain", null);

for (const [name, list] of Object.entries(times)) {
  list.sort((a, b) => a - b);
  const [median, high, most] = [0.5, 0.99, 1].map((share) =>
    list[Math.ceil(share * list.length) - 1].toFixed(1),
  );
  console.log(`${name}: median ${median} ms, 99% ${high} ms, longest ${most} ms`);
}

export {};
