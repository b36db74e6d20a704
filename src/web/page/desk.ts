// The editor and the prompt, and which piece of work is in them. Whatever is opened becomes a new piece,
// so that nothing replaces the one before.

import FIRST from "../../../scripts/first.gdl";
import { hideBanner, say } from "./banner";
import { byId } from "./dom";
import { Prompt, ScriptEditor } from "./editors";
import type { Code } from "./engine";
import { type Files, OwnFiles } from "./files";
import { language } from "./language";
import type { Store } from "./storage";
import { type Head, newId, Work } from "./work";
import { Workspace } from "./workspace";

export type Opening = Pick<Head, "name" | "isLink" | "copyOf"> & {
  text: string;
  how: "run" | "lesson" | "edit";
};

export const FIRST_EXAMPLE: Opening = { name: "first.gdl", text: FIRST, how: "run" };

export class Desk {
  readonly editor: ScriptEditor;
  readonly prompt: Prompt;
  space: Workspace | undefined;
  onFilesChange: () => void = () => {};
  /** One change of work ends before the next begins. */
  private changing: Promise<unknown> = Promise.resolve();

  constructor(
    private code: Code,
    readonly store: Store,
    private shared: Files,
  ) {
    const extension = language(() => this.space?.work.get("state"));
    this.editor = new ScriptEditor(byId("editor"), extension, () => {
      this.space?.work.setScript(this.editor.text);
      this.space?.work.touch();
    });
    this.prompt = new Prompt(byId("prompt"), extension, (line) => {
      this.space?.work.set("history", this.prompt.lines);
      this.space?.runLine(line);
    });
  }

  get files(): Files {
    return this.space?.files ?? this.shared;
  }

  /** Resolves with whether there was such a work. */
  private change(find: () => Promise<Work | undefined>): Promise<boolean> {
    const change = async (): Promise<boolean> => {
      this.space?.engine.stop();
      const work = await find();
      if (work && work !== this.space?.work) this.show(work);
      return work !== undefined;
    };
    const changed = this.changing.then(change);
    this.changing = changed.catch(() => {});
    return changed;
  }

  private show(work: Work): void {
    this.space?.close();
    const files = work.head.isLink ? new OwnFiles(work) : this.shared;
    const space = new Workspace(this.code, work, files, (problem, text) => {
      if (this.editor.text === text) this.editor.mark(problem);
    });
    this.space = space;
    files.onChange = (name) => {
      space.preferStored(name);
      this.onFilesChange();
    };
    this.onFilesChange();
    this.editor.text = work.get("text") ?? "";
    this.prompt.lines = work.get("history") ?? [];
    this.showHead(work.head);
    space.resume();
  }

  private showHead({ name, isLink, isLesson, back, copyOf }: Head): void {
    byId("script-name").textContent = name;
    document.body.classList.toggle("lesson", !!isLesson);
    const link = isLink
      ? "This came from a link. It has files of its own, and leaves your work as it was."
      : "";
    byId("origin-text").textContent = copyOf ? `You are editing a copy of ${copyOf}.` : link;
    byId("back").hidden = !back && !isLink;
    byId("save-back").hidden = !copyOf;
    byId("show-script").hidden = !isLesson;
    byId("origin").hidden = !(back || isLink || copyOf || isLesson);
  }

  /** The work to come back to from what is opened now. */
  private async wayBack(isLink: boolean): Promise<string | undefined> {
    const { last } = this.store;
    const head = this.space?.work.head ?? (last === undefined ? last : (await this.store.read(last))?.head);
    const isOwn = !head?.isLink && (isLink || head?.isTouched);
    return isOwn && (head?.isTouched || !head?.back) ? head?.id : head?.back;
  }

  async open({ text, how, ...about }: Opening): Promise<void> {
    hideBanner();
    await this.change(async () => {
      const back = await this.wayBack(!!about.isLink);
      const isLesson = how === "lesson";
      const work = new Work({
        id: newId(),
        start: "",
        time: Date.now(),
        isTouched: false,
        isLesson,
        back,
        ...about,
      });
      work.setScript(text);
      work.set("history", this.prompt.lines);
      if (about.copyOf) work.set("original", text);
      if (how !== "edit") work.set("due", [{ text, isLesson }]);
      return this.store.hold(work);
    });
    if (how === "edit") this.editor.focus();
    else byId("output").scrollIntoView({ block: "nearest" });
  }

  /** Opens a stored piece of work, or the first example if it is gone. */
  async resume(id: string | undefined): Promise<void> {
    if (id !== undefined && (await this.change(() => this.store.open(id)))) return;
    await this.open(FIRST_EXAMPLE);
  }

  goBack(): Promise<void> {
    hideBanner();
    return this.resume(this.space?.work.head.back);
  }

  showScript(): void {
    const work = this.space?.work;
    work?.describe({ isLesson: false });
    if (work) this.showHead(work.head);
  }

  run(isLesson: boolean): void {
    hideBanner();
    this.editor.mark();
    void this.space?.run({ text: this.editor.text, isLesson });
    byId("output").scrollIntoView();
  }

  async saveBack(): Promise<void> {
    const work = this.space?.work;
    const name = work?.head.copyOf;
    const { text } = this.editor;
    if (!name || !(await this.files.add(name, text, work.get("original")))) return;
    work.set("original", text);
    say(`${name} is saved in Files.`);
  }
}
