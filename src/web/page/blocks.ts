// The parts of a result, as HTML.

import { button, type Child, download, element, prose, rove } from "./dom";
import { coloured } from "./language";
import type { Block, Cell, Grid, Tiles } from "./protocol";

/** The tiles that show before the user asks for the rest. */
const FIRST_TILES = 240;
/** A period up to this length has a row to itself. */
const LONGEST_ROW = 36;

/** Is told of a click on a value. */
export type OnAsk = (question: string, clicked: HTMLElement) => void;

function value({ text, ink, ask }: Cell, onAsk?: OnAsk): HTMLElement {
  if (!ask || !onAsk) return element("span", `value ink-${ink}`, text);
  const made = button(`value ink-${ink}`, () => onAsk(ask, made), text);
  return Object.assign(made, { title: ask });
}

function tiles({ labels, tiles, period }: Tiles, onAsk?: OnAsk): HTMLElement {
  const cells = tiles.flatMap(({ head, values }) => [head, ...values]);
  const widest = Math.min(36, Math.max(2, ...cells.map(({ text }) => text.length)));
  const group = element("div", "tiles");
  group.style.setProperty("--widest", String(widest));
  if (period && period > 1 && period <= LONGEST_ROW) {
    group.style.gridTemplateColumns = `repeat(${period}, minmax(min-content, var(--tile)))`;
  }
  const fill = (from: number, to: number): void => {
    for (const { head, values } of tiles.slice(from, to)) {
      const below = values.map((one) => value(one, onAsk));
      group.append(element("div", "tile", element("span", `head ink-${head.ink}`, head.text), ...below));
    }
    rove(group);
  };
  const shown = tiles.length > 1.5 * FIRST_TILES ? FIRST_TILES : tiles.length;
  fill(0, shown);
  const more = button("quiet", () => {}, `Show ${tiles.length - shown} more`);
  more.onclick = () => {
    more.remove();
    fill(shown, tiles.length);
  };
  const key =
    (labels.length > 2 || labels[0] !== "n") &&
    element("p", "ink-faint", `From the top: ${labels.join("; ")}.`);
  return element("div", "", tiles.length > 0 && key, group, shown < tiles.length && more);
}

function table(className: string, head: Child[], rows: HTMLElement[][]): HTMLElement {
  const heading = element("tr", "", ...head.map((text) => element("th", "", text)));
  const body = element("tbody", "", ...rows.map((row) => element("tr", "", ...row)));
  return element("div", "wide", element("table", className, element("thead", "", heading), body));
}

function grid({ corner, columns, rows }: Grid, onAsk?: OnAsk): HTMLElement {
  const cells = rows.map(({ head, values }) => [
    element("th", "", head),
    ...values.map((one) => element("td", "", value(one, onAsk))),
  ]);
  const made = table("grid", [corner, ...columns], cells);
  rove(made);
  return made;
}

/** As an image, a picture can run nothing, whatever text is in it. */
export function picture(title: string, svg: string, tools: Child[]): HTMLElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = Object.assign(element("img", ""), { src, alt: title.trim() || "A picture" });
  // With its shape known before it has loaded, the page can scroll to it.
  const [, width, height] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg) ?? [];
  if (height) image.style.aspectRatio = `${width} / ${height}`;
  const figure = element("figure", "", image);
  const zoom = button("quiet", () => figure.classList.toggle("full"), "Zoom");
  return element("div", "", figure, element("div", "tools", zoom, ...tools));
}

export function block(one: Block, onAsk?: OnAsk): HTMLElement {
  switch (one.type) {
    case "paragraph":
      return element("p", `ink-${one.ink}`, ...prose(one.text));
    case "code":
      return element("pre", "", ...(one.isScript ? coloured(one.text.replace(/^> /gm, "")) : [one.text]));
    case "list":
      return element("ul", "", ...one.items.map((item) => element("li", "", item)));
    case "terms": {
      const pairs = one.rows.flatMap(([term, about]) => [
        element("dt", "", term),
        element("dd", "", ...prose(about)),
      ]);
      return element("dl", one.isShort ? "short" : "", ...pairs);
    }
    case "equation":
      return element("p", "equation", `${one.asked} = `, value(one.value, onAsk));
    case "tiles":
      return tiles(one, onAsk);
    case "grid":
      return grid(one, onAsk);
    case "rows": {
      const [head = [], ...rows] = one.rows;
      const cells = rows.map((row) => row.map(({ text, ink }) => element("td", `ink-${ink}`, text)));
      return table(
        "rows",
        head.map(({ text }) => text),
        cells,
      );
    }
    case "bars": {
      const rows = one.bars.map(({ value: { text, ink }, count, share }) => {
        const bar = element("div", `bar ink-${ink}`);
        bar.style.width = `${100 * share}%`;
        return [element("td", `ink-${ink}`, text), element("td", "", count), element("td", "", bar)];
      });
      return table("rows bars", [one.heading, "positions", ""], rows);
    }
    case "picture":
      return picture(one.title, one.svg, [
        button("quiet", () => download("figure.svg", one.svg), "Download SVG"),
      ]);
  }
}
