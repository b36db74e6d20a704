// Nothing that a user has made is lost or replaced.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, edit, go, idle, reload, results, run, serve, start, type } from "./browser";
import { addFile, blank, click, downloaded, ENDLESS, link, play, script, secondTab, visit } from "./harness";

const READ = 'print readlines("notes.txt")';

test("a link opens beside the reader's work, with files of its own and a way back", async () => {
  const page = await visit();
  await addFile(page, "notes.txt", "mine");
  await run(page, "take 2, 3 # my own");
  await ask(page, "let k = 4");
  const fragment = link('use nim\nsg 0..3 to "notes.txt" overwrite\nlet k = 9');
  const other = await secondTab(page, link(READ));
  assert.match(await results(other), /no such file/);
  await page.evaluate((hash) => location.assign(hash), fragment);
  await page.getByText("Wrote notes.txt.").waitFor();
  await play(page, "Keep in Files");
  await reload(page);
  assert.match(await ask(page, "print k"), /\b9\b/);
  for (const tab of [page, other]) {
    await click(tab, /Back to your work/);
    await tab.getByText("# my own").waitFor();
    assert.match(await ask(tab, `sg k; ${READ}`), /sg 4 = 2.*mine/s);
  }
});

test("what a script writes is on its card, and replaces no file", async () => {
  const page = await visit();
  await addFile(page, "notes.txt", "mine");
  const writer = 'take 1, 2\nstrategy 5 to "strategy.svg"\nsg 0..3 to "notes.txt"';
  await run(page, writer);
  await run(page, writer.replace("5", "7"));
  assert.doesNotMatch(await results(page), /exists already/);
  await reload(page);
  assert.equal(await page.locator(".card", { hasText: "Wrote strategy.svg." }).locator("img").count(), 1);
  assert.match(await downloaded(page, "Download strategy.svg"), /^<svg/);
  assert.doesNotMatch(await ask(page, READ), /mine/);
  await run(page, READ);
  assert.match(await results(page), /mine/);
});

test("definitions that are saved at the prompt can be loaded after another run", async () => {
  const page = await visit();
  for (const k of [7, 41]) await ask(page, `let k = ${k}; save "mine.gdl"`);
  await run(page, 'load "mine.gdl"\nprint k + 1');
  assert.match(await results(page), /42/);
});

test("tabs see each other's files, and ask before they replace one", async () => {
  const page = await visit();
  const other = await secondTab(page);
  await addFile(page, "notes.txt", "first");
  assert.match(await ask(other, READ), /first/);
  other.once("dialog", (question) => question.dismiss());
  await addFile(other, "notes.txt", "second");
  assert.match(await ask(page, READ), /first/);
  other.once("dialog", (question) => question.accept());
  await addFile(other, "notes.txt", "second");
  assert.match(await ask(page, READ), /second/);
});

test("a duplicated tab has a script of its own", async () => {
  const page = await visit();
  await run(page, "print 1 # original");
  const [twin] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void open(location.href)),
  ]);
  await idle(twin);
  assert.equal(await script(twin), "print 1 # original");
  await run(twin, "print 2 # twin");
  for (const tab of [page, twin]) await reload(tab);
  assert.deepEqual([await script(page), await script(twin)], ["print 1 # original", "print 2 # twin"]);
});

test("a file is edited as a copy that can be saved back, and a removal can be undone", async () => {
  const page = await visit();
  await run(page, "print 1 # original");
  await addFile(page, "mine.gdl", "let k = 1");
  await click(page, /^Files/, "Edit a copy");
  await page.getByText("You are editing a copy of mine.gdl.").waitFor();
  await page.getByRole("textbox", { name: "Script" }).fill("let k = 77");
  await click(page, "Save to Files", /^Files/);
  for (const row of [page.locator("#file-list li"), page.locator("#draft-list li").last()]) {
    await row.getByRole("button", { name: "Remove" }).click();
    await row.getByRole("button", { name: "Undo" }).click();
    await row.getByRole("button", { name: "Remove" }).waitFor();
  }
  await reload(page);
  await click(page, /^Files/, /# original/);
  await page.locator("#editor").getByText("# original").waitFor();
  assert.match(await ask(page, 'load "mine.gdl"; print k'), /77/);
});

test("Ctrl+Enter at the prompt asks the question, and a run that drops definitions can be undone", async () => {
  const page = await visit();
  await ask(page, "take 1..9");
  await page.getByRole("textbox", { name: "Prompt" }).fill("sg 8");
  await page.keyboard.press("Control+Enter");
  await idle(page);
  assert.match(await results(page), /sg 8 = 8/);
  await click(page, "Run");
  await ask(page, "let later = 42");
  await reload(page);
  await click(page, /other run/);
  assert.match(await ask(page, "sg 9"), /sg 9 = 9/);
  await click(page, /other run/);
  assert.match(await ask(page, "print later"), /42/);
});

test("a line that waits says so, and outlasts Stop", async () => {
  const page = await visit();
  await type(page, ENDLESS);
  await type(page, "print 6 * 7");
  await page.getByText("Waiting for the command before it").waitFor();
  await click(page, "Stop");
  await reload(page);
  assert.match(await results(page), /This has not run/);
  await click(page, "Run it");
  assert.match(await results(page), /42/);
});

test("no definition is computed again, and tables and games go on after Stop and a reload", async () => {
  const page = await visit();
  const warm = "for k in 1..900 { let last = f(100k) }";
  await run(page, `let f(k) = if k == 0 then 0 else f(k-1) + 1\n${warm}\ntake 1..3\nsg 0..5\nplay 6 first`);
  await ask(page, 'let deep = nim[f(90000)]; let g(x) = x + f(900); let hot = form("{1|0}") + f(90000)');
  await type(page, ENDLESS);
  await click(page, "Stop");
  await reload(page);
  assert.match(await ask(page, "sg deep; print hot"), /90000.*\{90001\|90000\}/s);
  await page.getByTitle("explain 5").click();
  await play(page, "heap 1, counter 5");
  assert.match(await results(page), /so 5 has value 1.*I play 4 → /s);
});

test("a large input is kept with its place, and later edits are too", async () => {
  const page = await visit();
  const numbers = Array.from({ length: 300_000 }, (_, at) => 10 ** 15 + at);
  await addFile(page, "data.txt", `${numbers.length}\n${numbers.join(" ")}\n77 88 99`);
  await ask(page, 'input from "data.txt"; input m, a[m], x');
  await type(page, ENDLESS);
  await click(page, "Stop");
  assert.match(await ask(page, "input y; print y"), /88/);
  await edit(page, "# a later edit");
  await reload(page);
  assert.equal(await script(page), "# a later edit");
  assert.match(await ask(page, "input z; print [a[m-1], z]"), /1000000000299999.*99/);
  assert.ok(await page.locator("#banner").isHidden());
});

test("after its first load the page works without its host, through Stop and a reload", async () => {
  const host = await serve();
  const page = await go(await blank(), host.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller).finally(host.close);
  await assert.rejects(fetch(host.address));
  await ask(page, "let k = 41");
  await type(page, ENDLESS);
  await click(page, "Stop");
  assert.match(await ask(page, "print k + 1"), /42/);
  await reload(page);
  assert.match(await ask(page, "print k + 2"), /43/);
});

test("a script with a syntax error leaves the last good run", async () => {
  const page = await visit();
  await run(page, "take 2, 3\nsg 4");
  for (const slip of ["sg (4", "sg 4 +"]) await run(page, `take 2, 3\n${slip}`);
  assert.equal(await page.locator(".error").count(), 1);
  assert.match(await results(page), /sg 4 = 2.*Error.*last run that worked/s);
  assert.match(await ask(page, "sg 5"), /sg 5 = 0/);
  await start(page, ENDLESS);
  await click(page, "Stop");
  assert.match(await ask(page, "sg 4"), /sg 4 = 2/);
});
