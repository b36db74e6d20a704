// The line that says how far a long command has come.

import { byId } from "./dom";
import type { Progress } from "./protocol";

let started = 0;

/** `undefined` when there is nothing left to do. */
export function showProgress(progress: Progress | "started" | undefined): void {
  document.body.classList.toggle("busy", progress !== undefined);
  byId("results").ariaBusy = String(progress !== undefined);
  byId<HTMLButtonElement>("stop").disabled = progress === undefined;
  const bar = byId<HTMLProgressElement>("progress-bar");
  bar.removeAttribute("value");
  if (progress === "started") started = performance.now();
  if (typeof progress !== "object") {
    byId("progress-text").textContent = "Working";
    return;
  }
  const [done, total] = [progress.done, progress.total].map((count) => count.toLocaleString("en"));
  const count = progress.total ? `${done} of ${total} ` : progress.done ? `${done} ` : "";
  const seconds = Math.floor((performance.now() - started) / 1000);
  if (progress.total) bar.value = progress.done / progress.total;
  byId("progress-text").textContent = `${count}${progress.task}, ${seconds} s`;
}
