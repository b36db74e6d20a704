// Runs the script and the prompt's lines of one piece of work, and shows their results.

import { hideBanner, say } from "./banner";
import { byId, element } from "./dom";
import { type Code, Engine } from "./engine";
import { Feed } from "./feed";
import type { Files } from "./files";
import { showProgress } from "./progress";
import type { Job, Output, Problem } from "./protocol";
import { type Entry, newId, type Run, type Script, type Work } from "./work";

/** The commands at the prompt whose results stay on the page. */
const KEPT_COMMANDS = 100;

const RELOADED = "The page was closed or reloaded before this had finished. The definitions are kept.";
const ROLLED_BACK = "The results above and the definitions are still those of the last run that worked.";

export class Workspace {
  readonly engine: Engine;
  private results = byId("results");
  private feeds = new Map<Entry, Feed>();
  private running: Entry | undefined;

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
    for (const entry of work.entries) {
      if (entry.status === "waiting") work.update(entry, { status: "held" });
      if (entry.status !== "running") continue;
      work.update(entry, { status: "done", outputs: [...entry.outputs, { event: "note", text: RELOADED }] });
    }
    work.keepOnly(work.run);
    this.show(work.run);
    const due = work.get("due") ?? [];
    work.set("due", undefined);
    for (const script of due)
      void this.start(this.append({ isLesson: script.isLesson }), { kind: "script", ...script });
    if (work.entries.length === 0)
      this.results.append(element("p", "note", "Press Run to see the results of this script."));
  }

  close(): void {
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
    this.work.set("written", [...new Set([...this.work.run.written, name])]);
    // `save` at the prompt is for a later visit. It goes to the files, if that replaces nothing.
    if (entry.line && /\.gdl$/i.test(name) && !this.files.all.has(name)) void this.files.add(name, text);
  }

  private async start(entry: Entry, job: Job): Promise<void> {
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
  }

  /** A run starts afresh. If it fails before it has a game or a result, the last one comes back. */
  async run(script: Script): Promise<void> {
    this.engine.stop();
    hideBanner();
    const before = this.work.run;
    this.work.keepOnly(before);
    this.show({ entries: [], state: undefined, written: [] });
    const entry = this.append({ isLesson: script.isLesson });
    const goBack = (entries = before.entries): void => {
      this.engine.stop();
      this.show({ ...before, entries });
    };
    if (before.entries.some(({ defines }) => defines)) {
      say("Run starts afresh, without what you defined at the prompt.", {
        label: "Undo the run",
        run: goBack,
      });
    }
    await this.start(entry, { kind: "script", ...script });

    const { entries, state } = this.work.run;
    const shown = entry.outputs.filter(({ event }) => event !== "note");
    const hasFailed = shown[0]?.event === "error" && !state?.hasGame;
    const hadWorked = before.state?.hasGame || before.state?.names.length || before.state?.games.length;
    if (!hasFailed || !hadWorked || entries.length > 1 || entries[0] !== entry) return;
    hideBanner();
    goBack(before.entries.filter(({ isFailure }) => !isFailure));
    const failure = this.feeds.get(this.append({ status: "done", isFailure: true }));
    for (const output of entry.outputs) failure?.add(output);
    failure?.add({ event: "note", text: ROLLED_BACK });
  }

  runLine(line: string): void {
    this.work.touch();
    const entry = this.append({ line });
    this.feeds.get(entry)?.follow();
    void this.start(entry, { kind: "line", text: line });
  }
}
