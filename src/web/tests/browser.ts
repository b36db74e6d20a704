// Serves the built page, and opens it in Chromium, or in Firefox if the variable BROWSER says so.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { context } from "esbuild";
import { type Browser, type BrowserContextOptions, chromium, firefox, type Page } from "playwright-core";

export const FOLDER = "../../target/page";
export const IS_FIREFOX = process.env.BROWSER === "firefox";

export type Host = { address: string; close: () => Promise<void> };

export type Site = Host & {
  /** A page that shares nothing with any other. */
  newPage: (options?: BrowserContextOptions) => Promise<Page>;
  visit: (fragment?: string, options?: BrowserContextOptions) => Promise<Page>;
};

function executable(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found =
    process.env[variable] ?? folders.flatMap((at) => names.map((name) => join(at, name))).find(existsSync);
  if (!found)
    throw new Error(`These tests need ${names[0]}: install it, or name it in the variable ${variable}.`);
  return found;
}

/** The channel `moz-firefox` drives an ordinary Firefox, through WebDriver BiDi. From version 1.65,
 * Playwright sends it a command that Firefox ESR 153 lacks. */
function launch(): Promise<Browser> {
  return IS_FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: executable("FIREFOX", ["firefox", "firefox-esr"]),
      })
    : chromium.launch({
        executablePath: executable("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      });
}

export async function serve(servedir = FOLDER): Promise<Host> {
  const server = await context({ logLevel: "silent" });
  const { port } = await server.serve({ servedir, host: "127.0.0.1", port: 0 });
  return { address: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}

export async function openSite(): Promise<Site> {
  const [browser, host] = await Promise.all([launch(), serve()]);
  const newPage: Site["newPage"] = async (options) => {
    const own = await browser.newContext(options);
    own.setDefaultTimeout(30_000);
    return own.newPage();
  };
  return {
    address: host.address,
    newPage,
    visit: async (fragment = "", options = {}) => go(await newPage(options), host.address + fragment),
    close: async () => {
      await browser.close();
      await host.close();
    },
  };
}

export async function go(page: Page, address: string): Promise<Page> {
  await page.goto(address);
  await idle(page);
  return page;
}

export async function reload(page: Page): Promise<void> {
  await page.reload();
  await idle(page);
}

/** Waits until the solver has nothing left to do, and its results have stopped coming. */
export async function idle(page: Page): Promise<void> {
  await page.waitForSelector("body:not(.loading, .busy) #results > *");
  await page.evaluate(async () => {
    const size = (): number => document.querySelectorAll("#results *").length;
    for (let before = -1; before !== size() || document.body.matches(".busy"); ) {
      before = size();
      await new Promise((done) => setTimeout(done, 50));
    }
  });
}

export async function edit(page: Page, script: string): Promise<void> {
  const editor = page.getByRole("textbox", { name: "Script" });
  // In Firefox, `fill` leaves the empty lines of the text before.
  await editor.press("ControlOrMeta+a");
  await editor.press("Delete");
  await editor.fill(script);
}

export async function start(page: Page, script: string): Promise<void> {
  await edit(page, script);
  await page.getByRole("button", { name: "Run", exact: true }).click();
}

export async function run(page: Page, script: string): Promise<void> {
  await start(page, script);
  await idle(page);
}

export async function type(page: Page, line: string): Promise<void> {
  await page.getByRole("textbox", { name: "Prompt" }).fill(line);
  await page.keyboard.press("Enter");
}

/** The text of the results of a line at the prompt. */
export async function ask(page: Page, line: string): Promise<string> {
  await type(page, line);
  await idle(page);
  return page.locator(".typed").last().innerText();
}

export function results(page: Page): Promise<string> {
  return page.locator("#results").innerText();
}
