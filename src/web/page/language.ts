// Colours and completions, which come from the library as they do at the terminal's prompt.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import * as library from "../built/grundy.js";
import { type Child, element } from "./dom";
import type { State } from "./protocol";

/** A longer line is left without colour. */
const LONGEST = 5000;

function styles(text: string): [from: number, to: number, style: string][] {
  return text.length > LONGEST ? [] : JSON.parse(library.styles(text));
}

export function coloured(text: string): Child[] {
  const pieces: Child[] = [];
  let end = 0;
  for (const [from, to, style] of styles(text)) {
    pieces.push(text.slice(end, from), element("span", `gdl-${style}`, text.slice(from, to)));
    end = to;
  }
  return [...pieces, text.slice(end)];
}

/** No token goes past the end of its line, so only the lines in sight are looked at. */
function decorations(view: EditorView): DecorationSet {
  const { doc } = view.state;
  const [first, last] = [doc.lineAt(view.viewport.from).number, doc.lineAt(view.viewport.to).number];
  const lines = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
  const marks = lines.flatMap(({ text, from: start }) =>
    styles(text).map(([from, to, style]) =>
      Decoration.mark({ class: `gdl-${style}` }).range(start + from, start + to),
    ),
  );
  return Decoration.set(marks);
}

export function language(state: () => State | undefined): Extension {
  const complete = ({ state: editor, pos, explicit }: CompletionContext): CompletionResult | null => {
    const before = editor.sliceDoc(Math.max(editor.doc.lineAt(pos).from, pos - LONGEST), pos);
    const { names = [], games = [] } = state() ?? {};
    const found: { start: string; words: { word: string; about: string | null }[] } = JSON.parse(
      library.complete(before, names, games),
    );
    const isWhole = found.words.some(({ word }) => word === found.start);
    if (!explicit && (found.start.length < 2 || isWhole)) return null;
    const options = found.words.map(({ word, about }) => ({ label: word, detail: about ?? undefined }));
    return { from: pos - found.start.length, options };
  };
  return [
    EditorView.decorations.of(decorations),
    autocompletion({ override: [complete], icons: false, defaultKeymap: false }),
  ];
}
