// Shows the outputs of one entry, in order. In a lesson, all waits behind an open quiz or game.

import { block } from "./blocks";
import { card, heading, writtenFile } from "./cards";
import { Dialogue } from "./dialogue";
import { button, element, reveal } from "./dom";
import type { Engine } from "./engine";
import type { Files } from "./files";
import type { Output, Pause, Turn } from "./protocol";
import type { Entry } from "./work";

/** The milliseconds of building after which the browser gets its turn. */
const SLICE = 15;

export type Context = {
  engine: Engine;
  files: Files;
  /** The entry is to be stored again. */
  onChange: () => void;
  /** The user has taken a step or given a reply. */
  onUse: () => void;
  onOutput: (output: Output) => void;
  /** The user wants a line that was held to run. */
  onRun: () => void;
};

export class Feed {
  readonly root: HTMLElement;
  private status = element("span", "ink-doubt");
  /** How many of the outputs are on the page. */
  private shown = 0;
  private isBuilding = false;
  /** The card of a file that has been written, which the result of its command joins. */
  private fileCard: HTMLElement | undefined;
  private isLesson = false;
  /** In a lesson, the game or quiz that was shown last, until something follows it. */
  private question: Turn | undefined;
  private skip: HTMLElement | undefined;
  /** What the user's last action has brought starts after this. Nothing is scrolled to without one. */
  private sight: { after: Element | null } | undefined;

  constructor(
    private entry: Entry,
    private context: Context,
  ) {
    const { line } = entry;
    this.root = element("div", line ? "group typed" : "group", line && heading(line, this.status));
    this.showStatus();
    this.build();
  }

  showStatus(): void {
    const { status } = this.entry;
    this.root.dataset.status = status;
    const run = button("quiet", this.context.onRun, "Run it");
    const shown = { waiting: ["Waiting for the command before it…"], held: ["This has not run. ", run] };
    this.status.replaceChildren(...(status === "waiting" || status === "held" ? shown[status] : []));
  }

  add(output: Output): void {
    this.entry.outputs.push(output);
    this.context.onOutput(output);
    this.context.onChange();
    if (output.event === "error") this.sight ??= { after: null };
    this.build();
  }

  /** Keeps what comes from now on in sight, with the heading of a typed line if nothing has come yet. */
  follow(): void {
    this.skip?.remove();
    this.sight = { after: this.shown > 0 ? this.root.lastElementChild : null };
    this.bringIntoSight();
  }

  private bringIntoSight(): void {
    const last = this.root.lastElementChild;
    if (!this.sight || !last || !this.root.isConnected) return;
    const first = this.sight.after?.nextElementSibling ?? this.root.firstElementChild ?? last;
    const error = this.entry.outputs.findLast(({ event }) => event !== "note")?.event === "error";
    reveal(error ? ([...this.root.querySelectorAll(".error")].at(-1) ?? last) : first, last);
  }

  private build(): void {
    if (this.isBuilding) return;
    this.isBuilding = true;
    setTimeout(() => {
      const end = performance.now() + SLICE;
      const isReady = (): boolean => this.shown < this.entry.outputs.length && !this.mustWait();
      this.skip?.remove();
      while (isReady() && performance.now() < end) this.show(this.entry.outputs[this.shown++] as Output);
      if (this.mustWait()) this.offerSkip();
      this.isBuilding = false;
      this.bringIntoSight();
      if (isReady()) this.build();
    });
  }

  /** What follows a question in a lesson may give its answer away. */
  private mustWait(): boolean {
    const { question } = this;
    return this.shown < this.entry.outputs.length && !!question?.isAsking && !question.isPassed;
  }

  private offerSkip(): void {
    const skip = (): void => {
      this.pass();
      this.follow();
      this.build();
    };
    this.skip = this.root.appendChild(button("quiet skip", skip, "Skip this"));
  }

  /** A game that is taken up again later must not hold the lesson back after a reload. */
  private pass(): void {
    if (!this.question) return;
    this.question.isPassed = true;
    this.question = undefined;
    this.context.onChange();
  }

  private show(output: Output): void {
    const { engine, files } = this.context;
    const { fileCard } = this;
    this.fileCard = undefined;
    this.pass();
    const hasHeading = !this.entry.line && !this.entry.isLesson;
    if (output.event === "file") {
      this.fileCard = this.root.appendChild(element("section", "card", writtenFile(output, files)));
    } else if (output.event === "dialogue") {
      this.begin(output, hasHeading);
    } else if (output.event === "pause") {
      this.pause(output);
    } else if (fileCard && output.event === "result") {
      fileCard.prepend(card(output, { engine, hasHeading, className: "" }));
    } else {
      this.root.append(card(output, { engine, hasHeading }));
    }
  }

  private begin(turn: Turn, hasHeading: boolean): void {
    const dialogue = new Dialogue(turn, this.context.engine, () => {
      this.context.onChange();
      this.context.onUse();
      if (!this.skip?.isConnected || turn.isAsking) return;
      this.sight = { after: dialogue.root.previousElementSibling };
      this.build();
    });
    // The source of a quiz would give its answer away.
    if (turn.command === "quiz") dialogue.root.prepend(heading("quiz"));
    else if (hasHeading) dialogue.root.prepend(heading(turn.source));
    this.root.append(dialogue.root);
    if (this.sight && document.activeElement === document.body) dialogue.focus();
    if (this.isLesson) this.question = turn;
  }

  private pause(pause: Pause): void {
    this.isLesson = true;
    this.root.append(element("div", "talk", ...pause.blocks.map((one) => block(one))));
    if (pause.next) this.offerNext(pause);
  }

  private offerNext(pause: Pause): void {
    const next = button("primary next", () => {}, "Next");
    next.onclick = async () => {
      const kept = pause.next;
      if (!kept) return;
      next.remove();
      this.follow();
      this.context.onUse();
      // Until the step has come to its end, it can be taken again.
      const onOutput = (output: Output): void => {
        if (output.event === "pause") pause.next = null;
        this.add(output);
      };
      const end = await this.context.engine.run({ kind: "step", kept }, { onOutput });
      if (end === "done") pause.next = null;
      this.context.onChange();
      if (pause.next) setTimeout(() => this.offerNext(pause));
    };
    this.root.append(next);
    const isElsewhere = document.activeElement?.matches("input, [contenteditable]");
    if (this.sight && !isElsewhere) next.focus({ preventScroll: true });
  }
}
