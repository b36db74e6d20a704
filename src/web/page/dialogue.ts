// The card of a game or a quiz, which lives on from one reply to the next.

import { Board } from "./board";
import { card } from "./cards";
import { button, element, prose, reveal } from "./dom";
import type { Engine } from "./engine";
import type { Figure, Move, Output, Reply, Turn } from "./protocol";

/** A second tap within so many milliseconds and pixels of one that has replied is part of it. */
const DOUBLE_TAP = { time: 400, distance: 24 };

export class Dialogue {
  readonly root: HTMLElement;
  private rules = element("div", "rules ink-faint");
  private stage = element("div", "stage");
  private log = element("div", "log");
  private controls = element("div", "controls");
  private lastTap: MouseEvent | undefined;
  private replyingTap: MouseEvent | undefined;

  /** `turn` is changed in place, and `onTurn` is told. */
  constructor(
    private turn: Turn,
    private engine: Engine,
    private onTurn: () => void,
  ) {
    const parts = turn.scene.game ? [this.rules, this.stage, this.log] : [this.log];
    this.root = element("section", `card ${turn.command}`, ...parts, this.controls);
    this.root.addEventListener("click", (tap) => this.screen(tap), { capture: true });
    this.log.role = "log";
    this.log.tabIndex = -1;
    this.show([], undefined);
  }

  /** The reply comes so fast that the second half of a double tap would land on the next position. */
  private screen(tap: MouseEvent): void {
    const first = this.replyingTap;
    const isSecond =
      first !== undefined &&
      tap.timeStamp - first.timeStamp < DOUBLE_TAP.time &&
      Math.hypot(tap.screenX - first.screenX, tap.screenY - first.screenY) < DOUBLE_TAP.distance;
    const isSameButton =
      (tap.target as Node).textContent === "Undo" &&
      first?.target instanceof Node &&
      first.target.textContent === "Undo";
    if (isSecond && tap.detail > 0 && !isSameButton) {
      tap.stopPropagation();
      tap.preventDefault();
    } else {
      this.lastTap = tap.detail > 0 ? tap : undefined;
    }
  }

  /** After an error or a stop, the turn is as it was, and can be tried again. */
  private async reply(reply: Reply, own?: Move): Promise<void> {
    const { turn } = this;
    if (!turn.next) return;
    const area = document.activeElement?.closest(".moves, form");
    const before = turn.scene.game?.figures ?? [];
    this.replyingTap = this.lastTap;
    this.stage.inert = this.controls.inert = true;
    const problems: Output[] = [];
    const text = typeof reply === "object" && "line" in reply && reply.line && `Your answer: ${reply.line}`;
    const echo: Output[] = text
      ? [{ event: "talk", blocks: [{ type: "paragraph", text, ink: "faint" }], isCut: false }]
      : [];
    const onOutput = (output: Output): void => {
      if (output.event !== "dialogue") problems.push(output);
      else
        Object.assign(turn, output, {
          log: turn.scene.game ? output.log : [...turn.log, ...echo, ...output.log],
        });
    };
    await this.engine.run({ kind: "reply", kept: turn.next, reply }, { onOutput });
    this.stage.inert = this.controls.inert = false;
    this.show(reply === "restart" ? [] : before, own, problems);
    if (document.activeElement === document.body || this.root.contains(document.activeElement)) {
      this.focus(area?.matches("form") ? "input" : area ? ".moves button" : undefined);
    }
    reveal(this.log, this.controls);
    this.onTurn();
  }

  focus(selector?: string): void {
    const wanted = [selector, ".figures button:enabled", ".moves button", "input", ".controls button"];
    const found = wanted.map((one) => one && this.root.querySelector<HTMLElement>(one)).find(Boolean);
    // A key that was meant for the game must not undo it.
    (found && this.turn.isAsking ? found : this.log).focus({ preventScroll: true });
  }

  private show(before: Figure[], own: Move | undefined, problems: Output[] = []): void {
    const { scene, log, next } = this.turn;
    const { game } = scene;
    const options = { engine: this.engine, className: "ending" };
    this.log.replaceChildren(...[...log, ...problems].map((output) => card(output, options)));
    if (game) {
      const pick = (move: Move): void => void this.reply({ pick: move.key }, move);
      const advice = this.turn.isAsking ? game.howToMove : "";
      const terms = [...game.rules.slice(0, -1), `${game.rules.at(-1)} ${advice}`];
      this.rules.replaceChildren(...terms.map((text) => element("p", "", ...prose(text))));
      this.stage.replaceChildren(new Board(game, before, own, pick).root);
    }

    const input = element("input", "");
    input.ariaLabel = input.placeholder = game ? "or type a move" : "Your answer";
    const form = element("form", "", input, !game && element("button", "primary", "Check"));
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) void this.reply({ line: input.value });
    };
    const choices = scene.choices.map(([label, reply]) => button("", () => this.reply(reply), label));
    const question = element("strong", "", scene.question);
    const typing = this.turn.isAsking && (!game || game.moves.length > 0) ? form : "";
    const controls = game ? [question, ...choices, typing] : [typing, ...choices];
    this.controls.replaceChildren(...(next ? controls : []));
  }
}
