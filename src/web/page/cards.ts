// The card of each kind of output that needs no more than a look or a click.

import { block, type OnAsk, picture } from "./blocks";
import { button, type Child, copyButton, download, element, prose } from "./dom";
import type { Engine } from "./engine";
import type { Files } from "./files";
import { coloured } from "./language";
import type { Output, Problem, Result, Written } from "./protocol";

const SHOWN_TEXT = 100_000;
/** The characters of a written file that its card shows. */
const PREVIEW = 2000;

function errorCard({ message, help, place }: Problem): HTMLElement {
  const [before = "", marked = "", after = ""] = place?.excerpt ?? [];
  const name = place?.name.replace(/^<(.*)>$/, "$1");
  const card = element(
    "section",
    "card error",
    element("p", "", element("strong", "", "Error: "), ...prose(message)),
    place && element("pre", "", before, element("mark", "", marked || " "), after),
    place && name !== "prompt" && element("p", "ink-faint", `${name}, line ${place.line}`),
    help && element("p", "", ...prose(help)),
  );
  card.role = "alert";
  return card;
}

export function heading(source: string, ...rest: Child[]): HTMLElement {
  return element("header", "", element("code", "source", ...coloured(source)), ...rest);
}

/** An explanation stays at the foot of the screen while its table is in sight, and the cell above it. */
function explainer({ table }: Result, engine: Engine): [HTMLElement, OnAsk] {
  const panel = element("div", "explanation");
  let clicked: HTMLElement | undefined;
  const onAsk: OnAsk = (question, cell) => {
    clicked?.classList.remove("asked");
    clicked = cell === clicked ? undefined : cell;
    clicked?.classList.add("asked");
    const root = element("div", "");
    panel.replaceChildren(clicked ? root : "");
    const onOutput = (output: Output): void => {
      root.append(card(output, { engine, hasHeading: true }));
      if (!root.isConnected) return;
      cell.style.scrollMarginBottom = `${panel.offsetHeight + 8}px`;
      cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
    if (clicked && table) void engine.run({ kind: "explain", kept: table, question }, { onOutput });
  };
  return [panel, onAsk];
}

function resultCard(result: Result, { engine, hasHeading, className = "card" }: Options): HTMLElement {
  const { table, csv, blocks, label, isCut, command, status } = result;
  const [explanation, onAsk] = explainer(result, engine);
  const badge = status && element("span", `status ${status.word}`, status.text);
  const rest = csv
    ? "The download has all of it."
    : 'Add `to "table.csv"` to a table, or `set format json`, for all of it.';
  const hint = table && element("span", "ink-faint", "Click a value to see why.");
  const save = csv !== null && button("quiet", () => download(`${command}.csv`, csv), "Download CSV");
  const code = blocks.flatMap((one) => (one.type === "code" ? one.text : [])).join("\n");
  const copy = ["export", "show"].includes(command) && code && !isCut && copyButton(`${code}\n`);
  return element(
    "section",
    className,
    hasHeading ? heading(result.source, badge) : badge,
    label && element("p", "ink-marked", label),
    ...blocks.map((one) => block(one, onAsk)),
    isCut && element("p", "ink-doubt", ...prose(`Only the start is shown. ${rest}`)),
    (save || copy) && element("div", "tools", hint, save, copy),
    explanation,
  );
}

/** What a script has written, as a picture or as the start of its text. */
export function writtenFile({ name, text }: Written, files: Files): HTMLElement {
  const keep = button("quiet", () => {}, "Keep in Files");
  keep.onclick = async () => {
    if (await files.add(name, text)) keep.replaceWith(element("span", "kept ink-faint", "Kept in Files."));
  };
  const save = button("quiet", () => download(name, text), `Download ${name}`);
  if (/\.svg$/i.test(name)) return picture(name, text, [save, keep]);
  const start = element("pre", "raw start", text.slice(0, PREVIEW), text.length > PREVIEW && "…");
  return element("div", "", start, element("div", "tools", copyButton(text), save, keep));
}

/** Without `hasHeading`, the user has just seen the command. */
type Options = { engine: Engine; hasHeading?: boolean; className?: string };

export function card(output: Output, options: Options): HTMLElement | "" {
  switch (output.event) {
    case "result":
      return resultCard(output, options);
    case "talk":
      return element("div", "talk", ...output.blocks.map((one) => block(one)));
    case "text": {
      const { text, extension } = output;
      const save = button("quiet", () => download(`result.${extension}`, text), "Download");
      const cut = text.length > SHOWN_TEXT && element("span", "ink-doubt", "Only the start is shown.");
      const tools = element("div", "tools", cut, copyButton(text), save);
      return element("section", "card", element("pre", "raw", text.slice(0, SHOWN_TEXT)), tools);
    }
    case "note":
      return element("p", "note", ...prose(output.text));
    case "error":
      return errorCard(output);
    default:
      return "";
  }
}
