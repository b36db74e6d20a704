// The files that scripts can read. Only the user puts one here, replaces one or removes one.

import { createStore, del, entries, get, set } from "idb-keyval";
import type { Work } from "./work";

export abstract class Files {
  readonly all = new Map<string, string>();
  /** Is told the name of a file that has changed, here or in another tab. */
  onChange: (name: string) => void = () => {};

  protected abstract store(name: string, text: string | undefined): Promise<void>;

  /** The text as it is stored at this moment. */
  async latest(name: string): Promise<string | undefined> {
    return this.all.get(name);
  }

  protected learn(name: string, text: string | undefined): void {
    if (text === undefined) this.all.delete(name);
    else this.all.set(name, text);
    this.onChange(name);
  }

  /** Asks before it replaces another text than `expected`. Resolves with whether the file is stored. */
  async add(name: string, text: string, expected?: string): Promise<boolean> {
    const old = await this.latest(name);
    const isSafe = old === undefined || old === text || old === expected;
    if (!isSafe && !confirm(`Files has a different ${name} already. Replace it?`)) return false;
    this.learn(name, text);
    await this.store(name, text);
    return true;
  }

  async remove(name: string): Promise<void> {
    this.learn(name, undefined);
    await this.store(name, undefined);
  }
}

/** The user's own files, which all tabs share. */
export class SharedFiles extends Files {
  private use = createStore("grundy", "files");
  private tabs = new BroadcastChannel("grundy:files");

  constructor(private onFull: () => void) {
    super();
    this.tabs.onmessage = async ({ data: name }: MessageEvent<string>) =>
      this.learn(name, await this.latest(name));
  }

  async load(): Promise<void> {
    try {
      for (const [name, text] of await entries<string, string>(this.use)) this.all.set(name, text);
    } catch {
      this.onFull();
    }
  }

  override latest(name: string): Promise<string | undefined> {
    return get<string>(name, this.use).catch(() => this.all.get(name));
  }

  protected async store(name: string, text: string | undefined): Promise<void> {
    const stored = text === undefined ? del(name, this.use) : set(name, text, this.use);
    await stored.then(() => this.tabs.postMessage(name), this.onFull);
  }
}

/** The files of a link's work, so that its script can neither read nor change the user's. */
export class OwnFiles extends Files {
  constructor(private work: Work) {
    super();
    for (const name of work.names("file")) this.all.set(name, work.get(`file:${name}`) ?? "");
  }

  protected async store(name: string, text: string | undefined): Promise<void> {
    this.work.set(`file:${name}`, text);
    this.work.touch();
  }
}
