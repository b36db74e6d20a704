// The script's editor, and the prompt.

import { acceptCompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import {
  type Command,
  EditorView,
  type KeyBinding,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { is_unfinished } from "../built/grundy.js";
import type { Problem } from "./protocol";

const HISTORY = 200;

/** Tab takes a completion, as at a terminal, and otherwise moves on. Enter never takes one. */
function common(label: string, language: Extension, keys: KeyBinding[]): Extension {
  const completing = [
    ...completionKeymap.filter(({ key }) => key !== "Enter"),
    { key: "Tab", run: acceptCompletion },
  ];
  const others = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
  return [
    language,
    history(),
    keymap.of([...completing, ...keys, ...others, ...historyKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export class ScriptEditor {
  private view: EditorView;
  private extensions: Extension;

  constructor(parent: HTMLElement, language: Extension, onEdit: () => void) {
    this.extensions = [
      common("Script", language, [{ key: "Enter", run: insertNewlineKeepIndent }]),
      lineNumbers(),
      placeholder("take {2, 5, 7}\nsg 0..30"),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(doc: string) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  focus(): void {
    this.view.focus();
  }

  /** Marks an error in its place, or with none takes the mark away. */
  mark(problem?: Problem): void {
    const { state } = this.view;
    const clamp = (at: number): number => Math.min(at, state.doc.length);
    const message = [problem?.message, problem?.help].filter(Boolean).join("\n");
    const marks = problem?.place ? [{ from: clamp(problem.place.from), to: clamp(problem.place.to) }] : [];
    this.view.dispatch(
      setDiagnostics(
        state,
        marks.map((mark) => ({ ...mark, message, severity: "error" })),
      ),
    );
    // Only the editor scrolls. On a phone the page as a whole goes to the error's card.
    const { scrollDOM } = this.view;
    for (const { top, bottom } of marks.map(({ from }) => this.view.lineBlockAt(from))) {
      const isInSight = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight;
      if (!isInSight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
    }
  }
}

export class Prompt {
  lines: string[] = [];
  private view: EditorView;
  /** How far back in the history the text is from, and what was being typed before that. */
  private back = 0;
  private draft = "";

  constructor(
    parent: HTMLElement,
    language: Extension,
    private onLine: (line: string) => void,
  ) {
    const keys = [
      { key: "Enter", run: (view: EditorView) => this.enter(view), shift: insertNewlineKeepIndent },
      { key: "ArrowUp", run: this.recall(1) },
      { key: "ArrowDown", run: this.recall(-1) },
    ];
    const extensions = [common("Prompt", language, keys), placeholder("Ask here, or type help")];
    this.view = new EditorView({ parent, extensions });
  }

  private show(insert: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: insert.length } });
  }

  private recall(step: number): Command {
    return ({ state: { doc, selection } }) => {
      const back = this.back + step;
      const isAtEdge = doc.lineAt(selection.main.head).number === (step > 0 ? 1 : doc.lines);
      if (!isAtEdge || back < 0 || back > this.lines.length) return false;
      if (this.back === 0) this.draft = doc.toString();
      this.back = back;
      this.show(this.lines[this.lines.length - back] ?? this.draft);
      return true;
    };
  }

  /** Two empty lines get out of a bracket that will never be closed. */
  private enter(view: EditorView): boolean {
    const text = view.state.doc.toString();
    if (!/\n\s*\n\s*$/.test(text) && is_unfinished(text)) return insertNewlineKeepIndent(view);
    this.submit();
    return true;
  }

  get hasFocus(): boolean {
    return this.view.hasFocus;
  }

  submit(): void {
    const text = this.view.state.doc.toString().trim();
    if (!text) return;
    this.lines = [...this.lines.filter((line) => line !== text).slice(1 - HISTORY), text];
    this.back = 0;
    this.show("");
    this.onLine(text);
  }
}
