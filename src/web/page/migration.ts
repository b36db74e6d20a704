// Moves what the page stored in format 1 into pieces of work. Links and files have not changed.

import type { Store } from "./storage";
import { newId, type Script, Work } from "./work";

const DRAFT = "grundy:1:script:";
const VISIT = "grundy:1:visit";

type Draft = { name: string; text: string; time: number };

type Visit = {
  name: string;
  text: string;

  /** The script whose results were shown. */
  ran?: Script;
  /** A script that makes the definitions again, where `ran` does not. */
  definitions?: { script: string };
  history: string[];
};

function workOf({ name, text, time }: Draft, id = newId()): Work {
  const work = new Work({ id, name, start: "", time, isTouched: true });
  work.setScript(text);
  return work;
}

/** Format 1 kept no results, so the scripts that make them wait to be run once. */
function workOfVisit({ name, text, ran, definitions, history }: Visit, id: string): Work {
  const work = workOf({ name, text, time: Date.now() }, id);
  work.set("history", history);
  const scripts = [ran, definitions && { text: definitions.script, isLesson: false }];
  work.set(
    "due",
    scripts.flatMap((script) => (script?.text ? script : [])),
  );
  return work;
}

/** Resolves with the id of the work that this tab was at. Nothing old is removed before it is stored anew. */
export async function migrate(store: Store): Promise<string | undefined> {
  const ids: string[] = [];
  const texts = new Set<string>();
  for (const storage of [sessionStorage, localStorage]) {
    const json = storage.getItem(VISIT);
    if (!json) continue;
    const visit: Visit = JSON.parse(json);
    const { name, definitions } = visit;
    const works = texts.has(json) ? [] : [workOfVisit(visit, newId())];
    // If the definitions are too slow to run, they can still be read.
    if (works[0] && definitions?.script) {
      works.push(workOf({ name: `definitions of ${name}`, text: definitions.script, time: Date.now() }));
    }
    const saved = await Promise.all(works.map((work) => store.save(work, true)));
    if (saved.every(Boolean)) storage.removeItem(VISIT);
    ids.push(...works.map(({ head }) => head.id));
    texts.add(json).add(visit.text);
  }
  for (const [key, json] of Object.entries<string>(localStorage).filter(([key]) => key.startsWith(DRAFT))) {
    const draft: Draft = JSON.parse(json);
    if (texts.has(draft.text) || (await store.save(workOf(draft, key), true))) localStorage.removeItem(key);
  }
  return ids[0];
}
