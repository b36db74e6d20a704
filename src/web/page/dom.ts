// Builds elements. A string always becomes a text node, and so never markup.

export type Child = Node | string | null | undefined | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A message of the library, in which backticks stand around code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? element("code", "", piece) : piece));
}

export function download(name: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copyButton(text: string): HTMLButtonElement {
  const made = button("quiet", () => {}, "Copy");
  made.onclick = async () => {
    made.textContent = (await copy(text)) ? "Copied" : "This browser does not allow copying";
    setTimeout(() => made.replaceChildren("Copy"), 2000);
  };
  return made;
}

/** Resolves with whether the text is on the clipboard. Only a secure address has one. */
export async function copy(text: string): Promise<boolean> {
  const written = navigator.clipboard?.writeText(text).then(() => true);
  return (await written?.catch(() => false)) ?? false;
}

/** Scrolls as little as it takes to show all from `first` to `last`, or as much of it as fits. */
export function reveal(first: Element, last: Element): void {
  last.scrollIntoView({ block: "nearest" });
  first.scrollIntoView({ block: "nearest" });
}

/** Makes the buttons within `group` one stop for Tab, with the arrow keys to move among them. */
export function rove(group: HTMLElement): void {
  const all = (): HTMLButtonElement[] => [...group.querySelectorAll<HTMLButtonElement>("button:enabled")];
  const settle = (on: EventTarget | null | undefined): void => {
    for (const one of group.querySelectorAll("button")) one.tabIndex = one === on ? 0 : -1;
  };
  settle(all()[0]);
  group.addEventListener("focusin", ({ target }) => settle(target));
  group.onkeydown = (event) => {
    const buttons = all();
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const from = buttons[at]?.getBoundingClientRect();
    if (!from) return;
    const nearest = (sign: number): HTMLButtonElement | undefined => {
      const places = buttons.map((one) => ({ one, box: one.getBoundingClientRect() }));
      const beyond = places.filter(({ box }) => (box.y - from.y) * sign > 2);
      const distance = ({ x, y }: DOMRect): number => 1000 * Math.abs(y - from.y) + Math.abs(x - from.x);
      return beyond.sort((a, b) => distance(a.box) - distance(b.box))[0]?.one;
    };
    const ways: Record<string, () => HTMLButtonElement | undefined> = {
      ArrowLeft: () => buttons[at - 1],
      ArrowRight: () => buttons[at + 1],
      ArrowUp: () => nearest(-1),
      ArrowDown: () => nearest(1),
      Home: () => buttons[0],
      End: () => buttons.at(-1),
    };
    const way = ways[event.key];
    if (way) event.preventDefault();
    way?.()?.focus();
  };
}
