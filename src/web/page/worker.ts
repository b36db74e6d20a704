// Runs the library away from the page, so that no script can freeze it.

import { Engine, initSync } from "../built/grundy.js";
import type { Event, Request, Written } from "./protocol";

/** What one job may add to the page. Of any more, only the last few results are shown. */
const MOST_EVENTS = 500;
const MOST_CHARACTERS = 30_000_000;
const LAST = 10;

const ESSENTIAL: Event["event"][] = ["error", "record", "state", "missing", "progress"];

let engine: Engine;
let room = { events: 0, characters: 0 };
/** Of the files that are written past the limit, the last of each name is shown. */
let overflow = { count: 0, last: [] as Event[], files: new Map<string, Written>() };
let panic: string | undefined;

function flush(): void {
  const hidden = overflow.count - overflow.last.length;
  if (hidden > 0) {
    const text = `${hidden.toLocaleString("en")} results and notes are left out here. A \`table\` holds many values in one result.`;
    postMessage({ event: "note", text } satisfies Event);
  }
  for (const event of [...overflow.last, ...overflow.files.values()]) postMessage(event);
  overflow = { count: 0, last: [], files: new Map() };
}

function onGrundyEvent(line: string): void {
  const event: Event = JSON.parse(line);
  if (event.event === "panic") {
    panic = event.message;
  } else if (ESSENTIAL.includes(event.event)) {
    if (event.event === "error") flush();
    postMessage(event);
  } else if (event.event === "pause") {
    flush();
    postMessage(event);
  } else if (room.events > 0 && room.characters > 0) {
    room = { events: room.events - 1, characters: room.characters - line.length };
    postMessage(event);
  } else if (event.event === "file") {
    overflow.files.set(event.name, event);
  } else {
    overflow.count += 1;
    if (["result", "dialogue"].includes(event.event))
      overflow.last = [...overflow.last.slice(1 - LAST), event];
  }
}
Object.assign(globalThis, { onGrundyEvent });

/** Rust traps without a panic only when an allocation fails. */
function crash(error: unknown): Event {
  const message = panic ?? String(error);
  if (/call stack|recursion/i.test(message)) return { event: "crash", cause: "stack", message };
  const isMemory = panic
    ? /capacity overflow|allocate|out of memory/.test(panic)
    : /unreachable|memory/i.test(message);
  return { event: "crash", cause: isMemory ? "memory" : "fault", message };
}

self.onmessage = ({ data: request }: MessageEvent<Request>): void => {
  try {
    if (request.request === "start") {
      initSync({ module: request.module });
      engine = new Engine();
    } else if (request.request === "file") {
      engine.put_file(request.name, request.text);
    } else {
      room = { events: MOST_EVENTS, characters: MOST_CHARACTERS };
      engine.work(request.json);
      flush();
      postMessage({ event: "done" } satisfies Event);
    }
  } catch (error) {
    flush();
    postMessage(crash(error));
  }
};
