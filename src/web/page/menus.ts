// The lists of games, lessons, files and earlier scripts.

import * as library from "../built/grundy.js";
import type { Desk, Opening } from "./desk";
import { button, byId, type Child, download, element } from "./dom";
import type { Files } from "./files";
import type { Head } from "./work";

type Example = { name: string; about: string; doc?: string; script: string };

export function closeMenus(): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function entry(name: string, about: string, onClick: () => void): HTMLElement {
  return button("entry", onClick, element("strong", "", name), element("span", "", about));
}

/** Without case, accents and endings such as that of "Wythoff's". */
function words(text: string): string[] {
  const plain = text
    .normalize("NFD")
    .replace(/\p{Mark}|['’]s\b/gu, "")
    .toLowerCase();
  return plain.match(/[\p{Letter}\p{Number}]+/gu) ?? [];
}

/** The games that have the most words of the query. Those that have one in their name come first. */
function search(games: Example[], query: string): Example[] {
  const wanted = words(query).filter((word) => !["game", "games", "the", "of", "a"].includes(word));
  const count = (text: string): number => {
    const own = words(text).join("");
    return wanted.filter((word) => own.includes(word.replace(/(?<=...)s$/, ""))).length;
  };
  const scored = games.map((game) => ({ game, score: count(`${game.name} ${game.doc}`) }));
  const best = Math.max(Math.min(wanted.length, 1), ...scored.map(({ score }) => score));
  const found = scored.filter(({ score }) => score === best).map(({ game }) => game);
  return found.sort((a, b) => count(b.name) - count(a.name));
}

export class Menus {
  private examples: Record<"games" | "lessons", Example[]> | undefined;
  /** The files that have been removed in this visit, to be had back. */
  private removed = new Map<string, string>();
  private removedFrom: Files | undefined;

  constructor(private desk: Desk) {
    const fills = {
      games: () => this.listGames(),
      lessons: () => this.listLessons(),
      files: () => this.listScripts(),
    };
    for (const [id, fill] of Object.entries(fills)) {
      byId(`show-${id}`).onclick = async () => {
        await fill();
        byId<HTMLDialogElement>(id).showModal();
      };
    }
    byId("game-search").oninput = fills.games;
    desk.onFilesChange = () => this.listFiles();
    for (const dialog of document.querySelectorAll("dialog")) {
      dialog.onclick = ({ target }) => {
        if (target === dialog || (target as Element).matches(".close")) dialog.close();
      };
    }
  }

  private open(opening: Opening): void {
    closeMenus();
    void this.desk.open(opening);
  }

  private all(kind: "games" | "lessons"): Example[] {
    this.examples ??= JSON.parse(library.examples());
    return this.examples?.[kind] ?? [];
  }

  private listGames(): void {
    const games = search(this.all("games"), byId<HTMLInputElement>("game-search").value);
    const entries = games.map(({ name, about, script }) =>
      entry(name, about, () => this.open({ name: `${name}.gdl`, text: script, how: "run" })),
    );
    byId("game-list").replaceChildren(...(entries.length > 0 ? entries : ["No game has these words."]));
  }

  private listLessons(): void {
    const entries = this.all("lessons").map(({ name, about, script }) =>
      entry(name, about, () =>
        this.open({ name: `${name.replace(" ", "-")}.gdl`, text: script, how: "lesson" }),
      ),
    );
    byId("lesson-list").replaceChildren(...entries);
  }

  private listFiles(): void {
    const { files, space } = this.desk;
    const isLink = space?.work.head.isLink;
    if (files !== this.removedFrom) this.removed.clear();
    this.removedFrom = files;
    const row = ([name, text]: [string, string]): Child[] => {
      const remove = (): void => {
        this.removed.set(name, text);
        void files.remove(name);
      };
      const copy: Opening = { name, text, how: "edit", isLink, copyOf: isLink ? undefined : name };
      return [
        element("span", "ink-faint", `${Math.ceil(text.length / 1000).toLocaleString("en")} kB`),
        /\.gdl$/i.test(name) && button("quiet", () => this.open(copy), "Edit a copy"),
        button("quiet", () => download(name, text), "Download"),
        button("quiet", remove, "Remove"),
      ];
    };
    const gone = ([name, text]: [string, string]): Child[] => [
      element("span", "ink-doubt", "Removed."),
      button("quiet", () => files.add(name, text), "Undo"),
    ];
    const rows = [...new Map([...this.removed, ...files.all])]
      .sort(([a], [b]) => a.localeCompare(b))
      .map((file) =>
        element("li", "", element("code", "", file[0]), ...(files.all.has(file[0]) ? row : gone)(file)),
      );
    byId("file-list").replaceChildren(...rows);
    byId("file-count").textContent = files.all.size > 0 ? String(files.all.size) : "";
    byId("files-of-link").hidden = !isLink;
  }

  private scriptRow({ id, name, start, time }: Head): HTMLElement {
    const { desk } = this;
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const opener = entry(`${name}, ${when}`, start, () => {
      closeMenus();
      void desk.resume(id);
    });
    const remove = button("quiet", () => {}, "Remove");
    const row = element("li", "", opener, remove);
    remove.onclick = async () => {
      const work = await desk.store.remove(id);
      if (!work) return remove.replaceWith(element("span", "ink-doubt", "It is open in a tab."));
      const undo = async (): Promise<void> => {
        await desk.store.save(work, true);
        row.replaceChildren(opener, remove);
      };
      row.replaceChildren(element("span", "ink-doubt", `${name} is removed.`), button("quiet", undo, "Undo"));
    };
    return row;
  }

  private async listScripts(): Promise<void> {
    const heads = (await this.desk.store.heads()).filter(({ isTouched }) => isTouched);
    byId("draft-list").replaceChildren(...heads.map((head) => this.scriptRow(head)));
  }
}
