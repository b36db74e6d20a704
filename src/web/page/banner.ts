// The line at the top of the page that says what has happened.

import { button, byId } from "./dom";

export function hideBanner(): void {
  byId("banner").hidden = true;
}

export function say(text: string, action?: { label: string; run: () => void }): void {
  const act = (): void => {
    hideBanner();
    action?.run();
  };
  byId("banner-text").textContent = text;
  byId("banner-action").replaceChildren(action ? button("", act, action.label) : "");
  byId("banner").hidden = false;
}
