// The review page and the pictures in Chromium. TREELINK names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @import {Page} from "playwright-core" */
/** @import {TestContext} from "node:test" */

const treelink = process.env.TREELINK ?? "treelink";
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** The sample's two sides, with `extra` pairs after it, in a new folder. @param {TestContext} t */
function corpus(t, extra = ["", ""]) {
  const folder = mkdtempSync(join(tmpdir(), "treelink-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return ["source.penn", "target.penn"].map((name, side) => {
    const sample = readFileSync(new URL(`../../treebanks/sample-en-fr/${name}`, import.meta.url));
    writeFileSync(join(folder, name), sample + extra[side]);
    return join(folder, name);
  });
}

/** Waits until the page has done all that it was asked to. @param {Page} page */
const idle = (page) => page.locator("body[aria-busy=false]").waitFor();

/** @param {Page} page @param {string[]} keys */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await idle(page);
}

/** A tab that must raise no error, and fetch nothing from elsewhere. @param {TestContext} t @param {string} address */
async function tab(t, address) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 700 } });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "request",
    (request) => request.url().startsWith(address.split("#")[0]) || problems.push(request.url()),
  );
  t.after(() => assert.deepEqual(problems, []));
  t.after(() => page.close());
  await page.goto(address);
  await idle(page);
  return page;
}

/** @param {TestContext} t @param {string[]} files */
async function review(t, files = corpus(t)) {
  const server = spawn(treelink, ["review", "--author", "first", "--threshold", "0.1", ...files]);
  t.after(() => server.kill());
  const address = String((await once(server.stdout, "data"))[0]).trim();
  return { server, address, page: await tab(t, address) };
}

/** @param {Page} page @param {string} key A side and a node, or a link's two nodes. */
const drawn = (page, key) => page.locator(`#stage :is(.node, .link)[data-key="${key}"]`);

/** @param {Page} page @param {string} key @param {RegExp} look */
const looks = async (page, key, look) =>
  assert.match((await drawn(page, key).getAttribute("class")) ?? "", look);

/** The text of the file that the open export dialog has written. @param {Page} page */
const exported = async (page) =>
  readFileSync(await page.locator("dialog code").first().innerText(), "utf8");

test("a pair is corrected by mouse, reloaded and exported", async (t) => {
  const { page } = await review(t);
  const click = async (/** @type {string | RegExp} */ name) => {
    await page.getByRole("button", { name }).last().click();
    await idle(page);
  };
  await drawn(page, "0.12").hover();
  const lit = await page.locator("#stage .lit .word").allTextContents();
  assert.equal(lit.join(" "), "your new printer votre nouvelle imprimante");
  assert.match(
    await page.locator("#inspector .item").first().innerText(),
    /votre nouvelle imprimante\s+linked, [01]\.\d\d/,
  );

  await drawn(page, "0.15").click();
  await click(/^Reject/);
  await drawn(page, "0.9").click();
  await drawn(page, "1.9").click();
  await click(/^Fuzzy/);
  await click(/^Comment$/);
  await page.locator("textarea").fill("part of the infinitive");
  await click(/^Save/);
  await drawn(page, "0.11").click();
  await drawn(page, "1.9").click();
  await idle(page);
  await looks(page, "9-9", /conflict.*clash/);
  assert.match(await page.locator("#inspector").innerText(), /conflicts with\s+TO\s+to/i);
  await click("Undo");
  assert.equal(await page.locator("#stage .conflict").count(), 0);
  await click(/^Finish/);
  assert.equal(await page.locator("#finished").innerText(), "1 finished");
  await click("Previous pair");

  await page.reload();
  await looks(page, "9-9", /accepted fuzzy/);
  await looks(page, "15-13", /rejected/);
  await click("Export");
  await click(/^Export/);
  const pair = JSON.parse((await exported(page)).split("\n")[0]);
  const summary = (/** @type {Record<string, unknown>} */ link) =>
    [link.source, link.target, link.type, link.author].join();
  assert.ok(pair.links.map(summary).includes("9,9,fuzzy,first") && pair.finished);
  assert.deepEqual([pair.rejected[0].source, pair.rejected[0].target], [15, 13]);
  assert.equal(pair.comments[0].text, "part of the infinitive");
});

test("a pair is corrected by keyboard, reloaded and exported", async (t) => {
  const { page } = await review(t);
  const [left, right] = ["ArrowLeft", "ArrowRight"];
  // Reject "This - Ce", link "guide" to "Ce", and make that fuzzy. No key waits for the one before.
  await press(page, right, "x", right, "Space", "s", left, "Space", "f", "z");
  await looks(page, "3-2", /^link accepted(?! fuzzy)/);
  await press(page, "y", "Escape", "ArrowDown", right, right, "1", "c");
  await page.keyboard.type("a verb");
  await press(page, "Enter");
  await press(page, "n", "d", "a", "Enter");
  assert.equal(await page.locator("#number").inputValue(), "3");
  await press(page, "Control+z", "p");

  await page.reload();
  await idle(page);
  await looks(page, "2-2", /rejected/);
  assert.equal(await page.locator("#finished").innerText(), "0 finished");
  await press(page, "w");
  await press(page, "ArrowDown", "ArrowDown", "Enter");
  const accepted = (await exported(page)).split("\n").map((line) => line.match(/\S+=1\.0+/g));
  assert.deepEqual(accepted[0], ["1:2?0:1=1.0000", "2:3-2:3=1.0000"]);
  assert.deepEqual([accepted[1]?.length, accepted[2]], [1, null]);
  await press(page, "Tab", "Space", "Enter");
  assert.equal((await exported(page)).trim(), "");

  await press(page, "Escape", "?");
  assert.match(await page.locator("dialog").innerText(), /Reject it/);
  await press(page, "Escape", "/");
  await page.keyboard.type("boîte NP->NP");
  await press(page, "Enter");
  assert.ok((await page.locator("#stage .hit .word").allTextContents()).includes("boîte"));
});

test("a word <script> is shown as typed", async (t) => {
  const [word, label] = ["<script>", "<img/src=x>&amp;"];
  const tree = `(${label} (N ${word}) (N </text></svg>))\n`;
  const { page } = await review(t, corpus(t, [tree, tree]));
  await page.locator("#query").fill(word);
  await page.locator("#query").press("Enter");
  await idle(page);
  await drawn(page, "0.0").hover();
  assert.equal(await drawn(page, "0.1").locator(".word").textContent(), word);
  assert.equal(await drawn(page, "1.0").textContent(), label);
  for (const part of ["#sentences", "#list", "#inspector"]) {
    assert.ok((await page.locator(part).innerText()).includes(`${word} </text></svg>`), part);
  }
  await press(page, "C");
  await page.keyboard.type(word);
  await press(page, "Enter");
  await press(page, "Escape");
  assert.equal(await page.locator("blockquote p").innerText(), word);
  assert.equal(await page.locator("body script, img").count(), 0);
});

test("an edit that was not saved is not shown", async (t) => {
  const { page, address, server } = await review(t);
  const other = await tab(t, address);
  await press(other, "ArrowRight", "f");
  await press(page, "ArrowRight", "x");
  assert.match(await page.locator("#message").innerText(), /Not saved.*another tab/);
  await looks(page, "2-2", /accepted fuzzy/);
  server.kill();
  await once(server, "exit");
  await press(page, "x");
  assert.equal(await page.locator("#saved").innerText(), "Not saved");
  await looks(page, "2-2", /accepted fuzzy/);
});

test("nothing is finished or undone unseen", async (t) => {
  const { page, address } = await review(t);
  await page.getByRole("button", { name: /^Finish/ }).dblclick();
  await idle(page);
  assert.equal(await page.locator("#finished").innerText(), "1 finished");
  await press(await tab(t, `${address}#1`), "ArrowRight", "f");
  await press(page, "z");
  assert.match(await page.locator("#message").innerText(), /changed since your edit/);
  await looks(page, "2-2", /accepted fuzzy/);
});

test("no two texts of a picture overlap, in any script", async (t) => {
  const words =
    "WWWWWW mmmmmm Übergrößen ЩИПЦЫ широкомасштабный 打印机已经安装 プリンター 프린터를 المستشفيات המדפסת प्रिंटर அச்சுப்பொறி เครื่องพิมพ์ 0000000";
  const tree = `(S ${words
    .split(" ")
    .map((word) => `(LONG-LABEL (N ${word}) (N ${word}))`)
    .join(" ")})\n`;
  const files = corpus(t, [tree, tree]);
  const page = await browser.newPage();
  for (const view of ["stacked", "sideways"]) {
    const options = ["--pair", "1-30,201", "--to", "html", "--view", view];
    await page.setContent(execFileSync(treelink, ["draw", ...files, ...options]).toString());
    const overlaps = await page.evaluate(() =>
      [...document.querySelectorAll("svg")].flatMap((svg) => {
        const texts = [...svg.querySelectorAll(".node text")].map((text) => {
          const { left, right, top, bottom } = text.getBoundingClientRect();
          // A line's box is taller than its letters.
          const [middle, half] = [(top + bottom) / 2, Number(text.getAttribute("font-size")) / 2];
          return { text: text.textContent, left, right, top: middle - half, bottom: middle + half };
        });
        if (texts.some((text) => text.left === text.right)) return ["not drawn"];
        return texts.flatMap((a, n) =>
          texts
            .slice(0, n)
            .filter(
              (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
            )
            .map((b) => `${a.text} ${b.text}`),
        );
      }),
    );
    assert.deepEqual(overlaps, [], view);
  }
});
