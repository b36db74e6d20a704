// Starts the page, and connects its buttons.

import init, { compiled } from "../built/grundy.js";
import { hideBanner, say } from "./banner";
import { Desk } from "./desk";
import { byId, copy, download } from "./dom";
import { fetchCode, rehearse } from "./engine";
import { SharedFiles } from "./files";
import { fromFragment, hasScript, LinkError, toFragment } from "./link";
import { closeMenus, Menus } from "./menus";
import { migrate } from "./migration";
import { Store } from "./storage";

/** The bytes of a script and of a data file. */
const LARGEST = { script: 16 << 20, data: 100 << 20 };
const THEME = "grundy:2:theme";

function onFull(): void {
  say("This browser cannot keep all of your work for the next visit. Save what you need to the disk.");
}

async function withLink(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    say(error.message);
  }
}

/** The fragment is taken off the address, so that a reload brings back the user's edits. */
async function openLink(desk: Desk, otherwise?: () => Promise<void>): Promise<void> {
  const fragment = location.hash;
  if (!hasScript(fragment)) return otherwise?.();
  const reading = fromFragment(fragment);
  history.replaceState(null, "", location.pathname + location.search);
  await reading.catch(() => otherwise?.());
  await withLink(async () => {
    const { text, isLesson } = await reading;
    closeMenus();
    await desk.open({ name: "shared.gdl", text, how: isLesson ? "lesson" : "run", isLink: true });
  });
}

async function share(desk: Desk): Promise<void> {
  const { text } = desk.editor;
  const field = byId<HTMLInputElement>("link-text");
  const asLesson = byId<HTMLInputElement>("link-lesson");
  const fill = async (): Promise<void> => {
    field.value = new URL(await toFragment({ text, isLesson: asLesson.checked }), location.href).href;
    byId<HTMLDialogElement>("link").showModal();
    field.select();
    byId("link-state").textContent = (await copy(field.value))
      ? "It is on the clipboard."
      : "Copy it from here.";
  };
  asLesson.checked = !!desk.space?.work.entries[0]?.isLesson || /^\s*quiz\b/m.test(text);
  asLesson.onchange = fill;
  await withLink(fill);
}

/** Unlike `file.text()`, this heeds a byte order mark, as the command line does. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file, "utf-8");
  });
}

/** A file goes into the editor and runs, or joins those that scripts can read. */
async function openFiles(chosen: File[], isForEditor: boolean, desk: Desk): Promise<void> {
  for (const file of chosen) {
    const limit = isForEditor ? LARGEST.script : LARGEST.data;
    if (file.size > limit) {
      closeMenus();
      say(`${file.name} is too large: the limit is ${limit >> 20} MB.`);
    } else {
      const text = await readText(file);
      await (isForEditor
        ? desk.open({ name: file.name, text, how: "run" })
        : desk.files.add(file.name, text));
    }
  }
}

function setTheme(theme: string): void {
  document.documentElement.dataset.theme = document.documentElement.style.colorScheme = theme;
}

function switchTheme(): void {
  const { colorScheme } = document.documentElement.style;
  const isDark = colorScheme ? colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(isDark ? "light" : "dark");
  localStorage.setItem(THEME, isDark ? "light" : "dark");
}

function connect(desk: Desk): void {
  const actions: Record<string, () => unknown> = {
    run: () => desk.run(false),
    step: () => desk.run(true),
    stop: () => desk.space?.engine.stop(),
    ask: () => desk.prompt.submit(),
    new: () => desk.open({ name: "script.gdl", text: "", how: "edit" }),
    save: () => download(desk.space?.work.head.name ?? "script.gdl", desk.editor.text),
    share: () => share(desk),
    back: () => desk.goBack(),
    earlier: () => desk.space?.swapRuns(),
    "save-back": () => desk.saveBack(),
    "show-script": () => desk.showScript(),
    "open-script": () => byId("script-chooser").click(),
    "add-data": () => byId("data-chooser").click(),
    present: () => {
      byId("present").ariaPressed = String(document.body.classList.toggle("presenting"));
    },
    theme: switchTheme,
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  for (const id of ["script-chooser", "data-chooser"]) {
    const chooser = byId<HTMLInputElement>(id);
    chooser.onchange = async () => {
      await openFiles([...(chooser.files ?? [])], id === "script-chooser", desk).catch((error) =>
        say(`The file could not be read: ${error}`),
      );
      chooser.value = "";
    };
  }
  window.onkeydown = (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      // The key runs what is being typed. Among the results it would wipe them.
      if (desk.prompt.hasFocus) desk.prompt.submit();
      else if (!document.activeElement?.closest("#output, .lesson")) desk.run(false);
    } else if (event.key === "Escape" && !event.defaultPrevented) {
      desk.space?.engine.stop();
    }
  };
  window.onhashchange = () => openLink(desk);
}

/** Has the browser keep the page itself. Only a secure address can ask for that. */
async function keepOffline(): Promise<void> {
  const workers = navigator.serviceWorker;
  if (workers?.controller) {
    workers.oncontrollerchange = () =>
      say("A newer grundy has come.", { label: "Reload", run: () => location.reload() });
  }
  await workers?.register("offline.js");
}

async function start(): Promise<void> {
  byId("banner-close").onclick = hideBanner;
  const store = new Store(onFull);
  const files = new SharedFiles(onFull);
  const restoring = async (): Promise<string | undefined> => {
    const theme = localStorage.getItem(THEME);
    if (theme) setTheme(theme);
    return migrate(store);
  };
  const [code, migrated] = await Promise.all([
    fetchCode(init({ module_or_path: "grundy.wasm" }).then(compiled)),
    restoring().catch(() => void onFull()),
    files.load(),
  ]);
  if (migrated) store.last = migrated;

  const desk = new Desk(code, store, files);
  new Menus(desk);
  connect(desk);
  await openLink(desk, () => desk.resume(store.last));
  document.body.classList.remove("loading");
  keepOffline().catch(() => {});
  setTimeout(() => rehearse(code), 500);
}

start().catch((error) => {
  const isFile = location.protocol === "file:";
  say(isFile ? "This page must come from a web server." : `grundy could not start in this browser: ${error}`);
});
