// Runs the script and the prompt's lines of one piece of work, and shows their results.

import { byId, element } from "./dom";
import { type Code, type End, Engine } from "./engine";
import { Feed } from "./feed";
import type { Files } from "./files";
import { showProgress } from "./progress";
import type { Job, Output, Problem, State } from "./protocol";
import { type Entry, newId, type Run, type Script, type Work } from "./work";

/** The commands at the prompt whose results stay on the page. */
const KEPT_COMMANDS = 100;

const RELOADED = "The page was closed or reloaded before this had finished.";
const ROLLED_BACK = "The results above and the definitions are still those of the last run that worked.";

function hasDefinitions(state: State | undefined): boolean {
  return !!state && (state.hasGame || state.names.length + state.games.length > 0);
}

export class Workspace {
  readonly engine: Engine;
  private results = byId("results");
  private feeds = new Map<Entry, Feed>();
  private running: Entry | undefined;
  private isSwapped = false;
  private isClosed = false;

  /** `onProblem` is told of an error in the script that has this text. */
  constructor(
    code: Code,
    readonly work: Work,
    readonly files: Files,
    private onProblem: (problem: Problem, text: string) => void,
  ) {
    this.engine = new Engine(code, {
      files: () => new Map([...files.all, ...work.writtenFiles()]),
      state: () => work.get("state"),
      records: (roots) => work.records(roots),
      keep: (event) => {
        work.keep(event);
        if (event.event === "state" && this.running?.line) work.update(this.running, { defines: true });
      },
      onProgress: showProgress,
    });
  }

  /** Shows the results as they were. Only a script that has never run here is run. */
  resume(): void {
    const { work } = this;
    const isCutShort = work.entries[0]?.status === "running";
    for (const entry of work.entries) {
      if (entry.status === "waiting") work.update(entry, { status: "held" });
      if (entry.status !== "running") continue;
      work.update(entry, { status: "done", outputs: [...entry.outputs, { event: "note", text: RELOADED }] });
    }
    work.dropRecords();
    this.show(work.run);
    if (isCutShort) this.rollBackIfBarren();
    const due = work.get("due") ?? [];
    work.set("due", undefined);
    for (const script of due)
      void this.start(this.append({ isLesson: script.isLesson }), { kind: "script", ...script });
    if (work.entries.length === 0)
      this.results.append(element("p", "note", "Press Run to see the results of this script."));
  }

  close(): void {
    this.isClosed = true;
    this.engine.stop();
    this.engine.close();
  }

  /** From now on, scripts read the stored file of this name, and not what one of them has written. */
  preferStored(name: string): void {
    const { written } = this.work.run;
    if (written.includes(name))
      this.work.set(
        "written",
        written.filter((other) => other !== name),
      );
  }

  private feed(entry: Entry): Feed {
    const feed = new Feed(entry, {
      engine: this.engine,
      files: this.files,
      onChange: () => this.work.update(entry),
      onUse: () => this.work.touch(),
      onOutput: (output) => this.noteFile(output, entry),
      onRun: () => void this.start(entry, { kind: "line", text: entry.line ?? "" }),
    });
    this.feeds.set(entry, feed);
    return feed;
  }

  private show(run: Run): void {
    this.work.run = run;
    this.feeds.clear();
    this.results.replaceChildren(...run.entries.map((entry) => this.feed(entry).root));
    this.results.scrollTop = 0;
    const hasLost = this.work.get("earlier")?.entries.some(({ defines }) => defines);
    byId("earlier").hidden = !hasLost && !this.isSwapped;
  }

  /** Changes places with the run before, so that nothing of either is lost. */
  swapRuns(): void {
    this.engine.stop();
    const earlier = this.work.get("earlier");
    if (!earlier) return;
    this.work.set("earlier", this.work.run);
    this.isSwapped = true;
    this.show(earlier);
  }

  private append(fields: Partial<Entry>): Entry {
    const entry: Entry = { key: newId(), status: "waiting", outputs: [], ...fields };
    const entries = [...this.work.entries, entry];
    for (const old of entries.splice(1, entries.length - 1 - KEPT_COMMANDS)) {
      this.feeds.get(old)?.root.remove();
      this.feeds.delete(old);
    }
    this.work.entries = entries;
    this.results.append(this.feed(entry).root);
    return entry;
  }

  private noteFile(output: Output, entry: Entry): void {
    if (output.event !== "file") return;
    const { name, text } = output;
    const files = this.work.entries.flatMap(({ outputs }) => outputs.filter((one) => one.event === "file"));
    const before = files.findLast((file) => file.name === name && file !== output);
    this.work.set("written", [...new Set([...this.work.run.written, name])]);
    // `save` at the prompt is for later, so it goes to the files. It replaces its own last text without asking.
    if (entry.line && /\.gdl$/i.test(name)) void this.files.add(name, text, before?.text);
  }

  private async start(entry: Entry, job: Job): Promise<End> {
    const feed = this.feeds.get(entry);
    const mark = (status: Entry["status"]): void => {
      this.work.update(entry, { status });
      feed?.showStatus();
    };
    const onStart = (): void => {
      this.running = entry;
      mark("running");
    };
    const onOutput = (output: Output): void => {
      const isInScript = output.event === "error" && output.place?.name === "<script>";
      if (isInScript && job.kind === "script") this.onProblem(output, job.text);
      feed?.add(output);
    };
    mark("waiting");
    const end = await this.engine.run(job, { onStart, onOutput });
    if (this.running === entry) this.running = undefined;
    mark(end === "dropped" && entry.line ? "held" : "done");
    return end;
  }

  /** A run starts afresh. */
  async run(script: Script): Promise<void> {
    this.engine.stop();
    if (this.work.entries[0]?.status === "running") this.rollBackIfBarren();
    this.work.set("earlier", this.work.run);
    this.isSwapped = false;
    this.show({ entries: [], state: undefined, written: [] });
    this.work.dropRecords();
    const entry = this.append({ isLesson: script.isLesson });
    const end = await this.start(entry, { kind: "script", ...script });
    const hasFailed = end !== "done" || entry.outputs.some(({ event }) => event === "error");
    if (hasFailed && !this.isClosed && this.work.entries[0] === entry) this.rollBackIfBarren();
  }

  /** Brings back the run before, if the present one has come to an end without a game or a result. */
  private rollBackIfBarren(): void {
    const { entries, state } = this.work.run;
    const earlier = this.work.get("earlier");
    const [first, ...typed] = entries;
    const kinds = first?.outputs.map(({ event }) => event) ?? [];
    // What a run has defined before it was stopped is worth keeping.
    const isBarren = kinds.includes("error") ? !state?.hasGame : !hasDefinitions(state);
    const hasResults = kinds.some((kind) => kind !== "note" && kind !== "error");
    if (!first || !earlier || !hasDefinitions(earlier.state) || !isBarren || hasResults) return;
    if (typed.some(({ status }) => status === "done" || status === "running")) return;
    this.work.set("earlier", undefined);
    this.show({ ...earlier, entries: earlier.entries.filter(({ isFailure }) => !isFailure) });
    const failure = this.feeds.get(this.append({ status: "done", isFailure: true }));
    for (const output of [...first.outputs, { event: "note", text: ROLLED_BACK } as const])
      failure?.add(output);
    for (const { line } of typed) this.append({ line, status: "held" });
    failure?.follow();
  }

  runLine(line: string): void {
    this.work.touch();
    const entry = this.append({ line });
    this.feeds.get(entry)?.follow();
    void this.start(entry, { kind: "line", text: line });
  }
}
