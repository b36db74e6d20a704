// Keeps pieces of work in the browser. Only one tab at a time writes to each: any other gets a copy.

import { createStore, promisifyRequest } from "idb-keyval";
import { type Head, newId, Work } from "./work";

/** The id of this tab's work, and of the user's latest. */
const CURRENT = "grundy:2:work";
/** How many pieces are kept that the user has put something into, and how many others. */
const MOST = { touched: 100, untouched: 20 };
/** The milliseconds in which the page before a reload lets go of its work. */
const HANDOVER = 250;

const headKey = (id: string): IDBValidKey => ["head", id];
/** An array sorts after every string. */
const partsOf = (id: string): IDBKeyRange => IDBKeyRange.bound(["part", id], ["part", id, []]);

/** Resolves with what lets go of the work, or with nothing if another tab has it. */
function claim(id: string, isOwn: boolean): Promise<(() => void) | undefined> {
  // Only a secure address has locks. Elsewhere all that a tab has not had before may be another's.
  if (!navigator.locks) return Promise.resolve(isOwn ? () => {} : undefined);
  return new Promise((resolve) => {
    const hold = (): Promise<void> => new Promise((release) => resolve(release));
    const signal = AbortSignal.timeout(HANDOVER);
    navigator.locks.request(`grundy:${id}`, { signal }, hold).catch(() => resolve(undefined));
  });
}

async function openInTabs(): Promise<string[]> {
  const locks = await navigator.locks?.query();
  return locks?.held?.map(({ name = "" }) => name.replace("grundy:", "")) ?? [];
}

export class Store {
  private use = createStore("grundy-work", "work");
  private held: { work: Work; release: () => void } | undefined;
  /** The work that this tab has had. What the browser has refused to store is still here. */
  private known = new Map<string, Work | undefined>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private delay = 0;

  /** `onFull` is called when the browser refuses to keep something. */
  constructor(private onFull: () => void) {
    const flush = (): void => void (this.held && this.save(this.held.work));
    addEventListener("pagehide", flush);
    addEventListener("beforeunload", flush);
    document.addEventListener("visibilitychange", flush);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const own = this.remembered("sessionStorage");
    if (own && navigation?.type === "reload") this.known.set(own, undefined);
  }

  private async attempt<T>(action: () => Promise<T> | T): Promise<T | undefined> {
    try {
      return await action();
    } catch {
      this.onFull();
      return undefined;
    }
  }

  private remembered(where: "sessionStorage" | "localStorage"): string | undefined {
    try {
      return window[where].getItem(CURRENT) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** The id of this tab's work, or else of the user's latest. */
  get last(): string | undefined {
    return this.remembered("sessionStorage") ?? this.remembered("localStorage");
  }

  set last(id: string) {
    sessionStorage.setItem(CURRENT, id);
    localStorage.setItem(CURRENT, id);
  }

  /** The newest first. */
  async heads(): Promise<Head[]> {
    const range = IDBKeyRange.bound(["head"], ["head", []]);
    const read = (store: IDBObjectStore): Promise<Head[]> => promisifyRequest(store.getAll(range));
    const heads = (await this.attempt(() => this.use("readonly", read))) ?? [];
    return heads.sort((a, b) => b.time - a.time);
  }

  async read(id: string): Promise<Work | undefined> {
    const read = async (store: IDBObjectStore): Promise<Work | undefined> => {
      const [head, keys, values] = await Promise.all([
        promisifyRequest<Head | undefined>(store.get(headKey(id))),
        promisifyRequest(store.getAllKeys(partsOf(id))),
        promisifyRequest(store.getAll(partsOf(id))),
      ]);
      return (
        head && new Work(head, new Map(keys.map((key, at) => [String((key as string[])[2]), values[at]])))
      );
    };
    return this.known.get(id) ?? this.attempt(() => this.use("readonly", read));
  }

  /** Stores what has changed, or with `isWhole` all of it. Resolves with whether that has worked. */
  async save(work: Work, isWhole = false): Promise<boolean> {
    const { id } = work.head;
    const keys = [...(isWhole ? work.parts.keys() : work.changed)];
    work.changed.clear();
    const write = (batch: string[]): Promise<true | undefined> =>
      this.attempt(() =>
        this.use("readwrite", async (store) => {
          const started = performance.now();
          store.put(work.head, headKey(id));
          for (const key of batch) {
            if (work.parts.has(key)) store.put(work.parts.get(key), ["part", id, key]);
            else store.delete(["part", id, key]);
          }
          store.transaction.commit();
          // Large results are stored less often, so that storing takes a tenth of the time at most.
          this.delay = 10 * (performance.now() - started);
          await promisifyRequest(store.transaction);
          return true as const;
        }),
      );
    // What was typed goes apart from the results, so that it is kept even where they are too large.
    const isTyped = (key: string): boolean => key === "text" || key === "history";
    const batches = [keys.filter(isTyped), keys.filter((key) => !isTyped(key))];
    const isSaved = (await Promise.all(batches.map(write))).every(Boolean);
    if (!isSaved) for (const key of keys) work.changed.add(key);
    this.known.set(id, isSaved ? undefined : work);
    return isSaved;
  }

  /** Makes a piece that no other tab can know the one that this tab writes to. */
  async hold(work: Work): Promise<Work> {
    await this.take(work, (await claim(work.head.id, true)) ?? (() => {}));
    void this.save(work, true).then(() => this.tidy());
    return work;
  }

  /** The same for a stored piece, or for a copy of it if another tab has it. */
  async open(id: string): Promise<Work | undefined> {
    if (id === this.held?.work.head.id) return this.held.work;
    const release = await claim(id, this.known.has(id));
    const work = await this.read(id);
    if (!work) release?.();
    else if (release) await this.take(work, release);
    else return this.hold(new Work({ ...work.head, id: newId(), isTouched: false }, work.parts));
    return work;
  }

  private async take(work: Work, release: () => void): Promise<void> {
    const old = this.held;
    this.held = { work, release };
    const remember = (): void => {
      sessionStorage.setItem(CURRENT, work.head.id);
      if (!work.head.isLink) localStorage.setItem(CURRENT, work.head.id);
    };
    work.onChange = () => {
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        void this.attempt(remember);
        void this.save(work);
      }, this.delay);
    };
    clearTimeout(this.timer);
    this.timer = undefined;
    await this.attempt(remember);
    if (!old) return;
    old.work.onChange = () => {};
    await this.save(old.work);
    old.release();
  }

  /** Resolves with what was removed, or with nothing if a tab has it open. */
  async remove(id: string): Promise<Work | undefined> {
    if (id === this.held?.work.head.id || (await openInTabs()).includes(id)) return undefined;
    const work = await this.read(id);
    const erase = (store: IDBObjectStore): Promise<unknown> => {
      store.delete(headKey(id));
      store.delete(partsOf(id));
      return promisifyRequest(store.transaction);
    };
    await this.attempt(() => this.use("readwrite", erase));
    this.known.delete(id);
    return work;
  }

  private async tidy(): Promise<void> {
    const heads = await this.heads();
    const touched = heads.filter(({ isTouched }) => isTouched);
    const wanted = new Set([this.remembered("localStorage"), this.held?.work.head.back]);
    const others = heads.filter(({ isTouched, id }) => !isTouched && !wanted.has(id));
    for (const { id } of [...touched.slice(MOST.touched), ...others.slice(MOST.untouched)])
      await this.remove(id);
  }
}
