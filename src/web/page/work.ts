// A piece of work: a script, with its results, its definitions and all that was typed below them.

import { type Definition, type Kept, keptIn, type Output, type State } from "./protocol";

/** What the list of scripts shows of it. */
export type Head = {
  id: string;
  name: string;
  /** The start of the script. */
  start: string;
  time: number;
  /** Whether the user has put anything into it. */
  isTouched: boolean;
  /** The work of a link has files of its own. */
  isLink?: boolean;
  /** Its script is hidden, as it holds the answers. */
  isLesson?: boolean;
  /** The work that the user left for this one. */
  back?: string;
  /** The file that its script is a copy of. */
  copyOf?: string;
};

/** The results of a run of the script, or of one line at the prompt. */
export type Entry = {
  key: string;
  /** What was typed, if it was. */
  line?: string;
  isLesson?: boolean;
  /** An entry that is `held` waited behind a command that was stopped. */
  status: "waiting" | "running" | "done" | "held";
  /** Whether it is a line that has changed the definitions. */
  defines?: boolean;
  /** Whether it is a run that failed, and has left the run before it in place. */
  isFailure?: boolean;
  outputs: Output[];
};

export type Script = { text: string; isLesson: boolean };

/** What a run replaces. */
export type Run = { entries: Entry[]; state: State | undefined; written: string[] };

type Fields = {
  text: string;
  /** The text of the file that the script is a copy of, as it was then. */
  original: string;
  history: string[];
  /** The keys of the entries, in order. */
  order: string[];
  state: State | undefined;
  /** The names under which scripts read what an entry has written, and not a stored file. */
  written: string[];
  /** The run that the present one has replaced. */
  earlier: Run;
  /** The scripts that are to run when it is next opened. */
  due: Script[];
  [key: `entry:${string}`]: Entry;
  [key: `record:${string}`]: Kept;
  [key: `file:${string}`]: string;
};

export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
}

/** Its parts are stored one by one, so that no large part holds up the script. */
export class Work {
  /** The keys of the parts that have yet to be stored. */
  readonly changed = new Set<string>();
  onChange: () => void = () => {};

  constructor(
    readonly head: Head,
    readonly parts = new Map<string, unknown>(),
  ) {}

  get<Key extends keyof Fields>(key: Key): Fields[Key] | undefined {
    return this.parts.get(key) as Fields[Key] | undefined;
  }

  /** Without a value, the part is removed. */
  set<Key extends keyof Fields>(key: Key, value: Fields[Key] | undefined): void {
    if (value === undefined) this.parts.delete(key);
    else this.parts.set(key, value);
    this.changed.add(key);
    this.onChange();
  }

  /** The rest of each key that starts so. */
  names(kind: "entry" | "record" | "file"): string[] {
    const keys = [...this.parts.keys()].filter((key) => key.startsWith(`${kind}:`));
    return keys.map((key) => key.slice(kind.length + 1));
  }

  describe(changes: Partial<Head>): void {
    Object.assign(this.head, changes);
    this.onChange();
  }

  touch(): void {
    this.describe({ isTouched: true, time: Date.now() });
  }

  setScript(text: string): void {
    this.head.start = text.slice(0, 90);
    this.set("text", text);
  }

  get entries(): Entry[] {
    return (this.get("order") ?? []).flatMap((key) => this.get(`entry:${key}`) ?? []);
  }

  set entries(entries: Entry[]) {
    const keys = entries.map(({ key }) => key);
    for (const key of this.names("entry")) if (!keys.includes(key)) this.set(`entry:${key}`, undefined);
    for (const entry of entries) if (!this.get(`entry:${entry.key}`)) this.set(`entry:${entry.key}`, entry);
    this.set("order", keys);
  }

  /** Stores an entry again, unless it has left the results. */
  update(entry: Entry, changes: Partial<Entry> = {}): void {
    Object.assign(entry, changes);
    if (this.get(`entry:${entry.key}`)) this.set(`entry:${entry.key}`, entry);
  }

  get run(): Run {
    return { entries: this.entries, state: this.get("state"), written: this.get("written") ?? [] };
  }

  set run({ entries, state, written }: Run) {
    this.entries = entries;
    this.set("state", state);
    this.set("written", written);
  }

  /** The last text that the results hold under each name that scripts have written. */
  writtenFiles(): [string, string][] {
    const { entries, written } = this.run;
    const files = entries.flatMap(({ outputs }) => outputs.filter((output) => output.event === "file"));
    return files.filter(({ name }) => written.includes(name)).map(({ name, text }) => [name, text]);
  }

  keep(event: State | Definition): void {
    if (event.event === "state") this.set("state", event);
    else if (!this.get(`record:${event.id}`)) this.set(`record:${event.id}`, event);
  }

  /** The id and the text of each record that these need, after those that it needs. */
  records(roots: Kept[]): [string, string][] {
    const found = new Map<string, string>();
    // A chain of definitions can be longer than the stack is deep.
    const pending = roots.flatMap(({ needs }) => needs).reverse();
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const record = found.has(id) ? undefined : this.get(`record:${id}`);
      const first = record?.needs.filter((need) => !found.has(need) && this.get(`record:${need}`)) ?? [];
      if (first.length > 0) pending.push(id, ...first.reverse());
      else if (record) found.set(id, record.text);
    }
    return [...found];
  }

  /** Drops the records that nothing needs. A worker sends each once, so it must then start afresh. */
  dropRecords(): void {
    const runs = [this.run, this.get("earlier") ?? []].flat();
    const roots = runs.flatMap(({ entries, state }) => [
      ...(state ? [state] : []),
      ...entries.flatMap(({ outputs }) => outputs.flatMap(keptIn)),
    ]);
    const needed = new Map(this.records(roots));
    for (const id of this.names("record")) if (!needed.has(id)) this.set(`record:${id}`, undefined);
  }
}
