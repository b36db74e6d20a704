// What the test files share. A test fails if its page throws, or asks for anything from another host.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { gzipSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { go, IS_FIREFOX, idle, openSite } from "./browser";

export const site = await openSite();
const pages: Page[] = [];
const faults: string[] = [];
after(site.close);
afterEach(async () => {
  for (const page of pages.splice(0)) await page.context().close();
  assert.deepEqual(faults.splice(0), []);
});

function watch(page: Page) {
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => {
    if (!/^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url())) faults.push(request.url());
  });
  return page;
}

export async function blank(options?: BrowserContextOptions) {
  const page = watch(await site.newPage(options));
  pages.push(page);
  return page;
}

export async function visit(fragment = "", options?: BrowserContextOptions) {
  return go(await blank(options), site.address + fragment);
}

export async function secondTab(page: Page, fragment = "") {
  return go(watch(await page.context().newPage()), site.address + fragment);
}

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).last();

export async function click(page: Page, ...names: (string | RegExp)[]) {
  for (const name of names) {
    await button(page, name).click();
    await page.waitForTimeout(50);
    await idle(page);
  }
}

/** Clicks of a game, with the time between them that tells two from a double click. */
export async function play(page: Page, ...names: string[]) {
  for (const name of names) {
    await click(page, name);
    await page.waitForTimeout(300);
  }
}

/** Firefox tells the driver of no download that a page has made itself, so this reads what is handed to it. */
async function offered(page: Page, name: string) {
  const blobs = await page.evaluateHandle(() => {
    const all: Blob[] = [];
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
      all.push(blob as Blob);
      return create(blob);
    };
    return all;
  });
  await click(page, name);
  return blobs.evaluate(async ([blob]) => (await blob?.text()) ?? "");
}

export async function downloaded(page: Page, name: string) {
  if (IS_FIREFOX) return offered(page, name);
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

export async function addFile(page: Page, name: string, text: string | Buffer) {
  await page
    .locator("#data-chooser")
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.waitForTimeout(200);
}

/** Whether the middle of the element is on the screen, with nothing over it. */
export function isInSight(page: Page, selector: string) {
  return page
    .locator(selector)
    .last()
    .evaluate((one) => {
      const { x, y, width, height } = one.getBoundingClientRect();
      return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
}

export const script = (page: Page) => page.getByRole("textbox", { name: "Script" }).innerText();
export const link = (text: string | Buffer) => `#script=${gzipSync(text).toString("base64url")}`;
export const ENDLESS = "print sum(k % 7 for k in 1..10^15)";
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
