// What earlier releases have stored still opens. Each sample is what a browser held after real use.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ask, go, idle, reload, results } from "./browser";
import { blank, click, play, script, site, visit } from "./harness";

const sample = (format: number) => JSON.parse(readFileSync(`tests/samples/format-${format}.json`, "utf8"));

async function visitWith(format: number) {
  const origins = [{ ...sample(format).storage, origin: new URL(site.address).origin }];
  return go(await blank({ storageState: { cookies: [], origins } }), site.address);
}

test("a link of format 1 opens", async () => {
  const page = await visit(sample(1).link);
  assert.match(await script(page), /^# Ходы ±/);
  assert.match(await results(page), /sg 4 = 2/);
});

for (const format of [1, 2]) {
  test(`the script, definitions, history, files and earlier scripts of format ${format} open`, async () => {
    const page = await visitWith(format);
    for (const _ of ["at first", "after a reload"]) {
      assert.match(await script(page), /^# Ходы ±.*# edited later$/s);
      assert.match(await results(page), /sg 4 = 2/);
      assert.match(
        await ask(page, 'print [k, f(2), far, sg(both)]; print hot; print readlines("notes.txt")'),
        /\[5, 7, 1, 5\].*\{2\|-1\/2\}.*one.*two/s,
      );
      assert.match(await ask(page, "sg 6"), /sg 6 = 1/);
      await reload(page);
    }
    await page.getByRole("textbox", { name: "Prompt" }).focus();
    for (let back = 0; back < 3; back++) await page.keyboard.press("ArrowUp");
    assert.match(await page.getByRole("textbox", { name: "Prompt" }).innerText(), /^game halves/);
    await click(page, /^Files/, /# an earlier script/);
    await page.locator("#editor").getByText("# an earlier script").waitFor();
  });
}

test("the tables, games, quizzes and lessons of format 2 go on", async () => {
  const page = await visitWith(2);
  await page.getByTitle("explain 6").first().click();
  await idle(page);
  await play(page, "heap 1, counter 3");
  await page.getByRole("textbox", { name: "Your answer" }).fill("3");
  await click(page, "Check", "Next");
  assert.match(await results(page), /so 6 has value 0.*I play 2 → .*Right!/s);
  assert.equal(await page.locator(".typed", { hasText: "lesson 2" }).locator(".card").count(), 1);
  assert.match(await ask(page, "input second; print second"), /two/);
});
