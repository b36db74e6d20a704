// The worker as the page sees it. It holds nothing that matters: each job brings what it goes on from,
// so stopping just ends the worker and starts another.

import {
  type Definition,
  type Event,
  type Job,
  type Kept,
  type Output,
  type Progress,
  problem,
  type Request,
  type State,
  work,
} from "./protocol";

/** The compiled library, and the address of the worker's script. Neither needs the network again. */
export type Code = { module: WebAssembly.Module; script: string };

/** Where the engine finds what a job goes on from, and puts what later ones will. */
export type Memory = {
  files: () => Map<string, string>;
  state: () => State | undefined;
  /** The id and the text of each record that these need, after those that it needs. */
  records: (roots: Kept[]) => [string, string][];
  keep: (event: State | Definition) => void;
  /** `undefined` when there is nothing left to do. */
  onProgress: (progress: Progress | "started" | undefined) => void;
};

export type Listener = { onStart?: () => void; onOutput: (output: Output) => void };

/** A job that is `dropped` was still waiting when another was stopped. */
export type End = "done" | "stopped" | "dropped";

type Task = { job: Job; listener: Listener; finish: (end: End) => void; lacksRecords?: boolean };

const KEPT = "Your script and definitions are kept.";

const CRASHES = {
  stack: [
    "this goes deeper than the browser's stack allows",
    "Ask for smaller positions first, or use the command line.",
  ],
  memory: ["this needs more memory than the browser gives", "Ask for less, or use the command line."],
  fault: ["grundy has failed, which is a defect in it", "Please report this, with your script."],
} as const;

/** A small question for each kind of game. */
const REHEARSAL = `use kayles; histogram 0..200; solve [4, 7]
use wythoff; outcome 0..9, 0..9
use mark; diff 0..200
end: 1; even: n/2; odd: n+1 | 3n+1; misere histogram 1..999; solve 9
use cram; sg board(2, 4)
use domineering; value board(2, 3)`;

export async function fetchCode(module: Promise<WebAssembly.Module>): Promise<Code> {
  const [compiled, source] = await Promise.all([module, fetch("worker.js").then((reply) => reply.text())]);
  return { module: compiled, script: URL.createObjectURL(new Blob([source], { type: "text/javascript" })) };
}

function startWorker({ module, script }: Code, onEvent: (event: Event) => void): Worker {
  const worker = new Worker(script, { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Event>) => onEvent(data);
  worker.onerror = ({ message }) => onEvent({ event: "crash", cause: "fault", message });
  worker.postMessage({ request: "start", module } satisfies Request);
  return worker;
}

/** A browser compiles code when it is first used, for all workers at once. This gets that done early. */
export function rehearse(code: Code): void {
  const worker = startWorker(code, ({ event }) => ["done", "crash"].includes(event) && worker.terminate());
  worker.postMessage(work({ kind: "script", text: REHEARSAL, isLesson: false }));
}

export class Engine {
  private worker: Worker | undefined;
  /** The files as the worker has them. */
  private files = new Map<string, string>();
  private queue: Task[] = [];

  constructor(
    private code: Code,
    private memory: Memory,
  ) {}

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  /** A job that ends with an error is `done` too. */
  run(job: Job, listener: Listener): Promise<End> {
    return new Promise((finish) => {
      this.queue.push({ job, listener, finish });
      if (this.queue.length === 1) this.next();
    });
  }

  stop(): void {
    if (this.isBusy) this.close({ event: "note", text: `Stopped. ${KEPT}` });
  }

  /** Ends the worker. The next job starts another. */
  close(why?: Output): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.files.clear();
    const [running, ...waiting] = this.queue.splice(0);
    if (why) running?.listener.onOutput(why);
    running?.finish("stopped");
    for (const task of waiting) task.finish("dropped");
    this.memory.onProgress(undefined);
  }

  private post(request: Request): void {
    if (!this.worker) {
      const worker = startWorker(this.code, (event) => worker === this.worker && this.receive(event));
      this.worker = worker;
    }
    this.worker.postMessage(request);
  }

  private sendFiles(): void {
    const wanted = this.memory.files();
    for (const name of new Set([...this.files.keys(), ...wanted.keys()])) {
      const text = wanted.get(name);
      if (this.files.get(name) !== text) this.post({ request: "file", name, text });
    }
    this.files = wanted;
  }

  private next(): void {
    const task = this.queue[0];
    this.memory.onProgress(task && "started");
    if (!task) return;
    task.listener.onStart?.();
    this.sendFiles();
    this.post(work(task.job, this.memory.state()));
  }

  private resend({ job }: Task): void {
    const state = this.memory.state();
    const roots = [...(state ? [state] : []), ...("kept" in job ? [job.kept] : [])];
    this.post(work(job, state, this.memory.records(roots)));
  }

  private receive(event: Event): void {
    const task = this.queue[0];
    if (event.event === "crash") {
      const [message, help] = CRASHES[event.cause];
      const cause = event.cause === "fault" ? `${message}: ${event.message}` : message;
      this.close(problem(cause, `${KEPT} ${help}`));
    } else if (!task || event.event === "panic") {
      return;
    } else if (event.event === "state" || event.event === "record") {
      this.memory.keep(event);
    } else if (event.event === "progress") {
      this.memory.onProgress(event);
    } else if (event.event === "missing") {
      task.lacksRecords = true;
    } else if (event.event !== "done") {
      if (event.event === "file") this.files.set(event.name, event.text);
      task.listener.onOutput(event);
    } else if (task.lacksRecords) {
      task.lacksRecords = false;
      this.resend(task);
    } else {
      this.queue.shift();
      task.finish("done");
      this.next();
    }
  }
}
