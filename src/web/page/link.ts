// A script in a link's fragment: `#script=` or `#lesson=`, then its UTF-8, gzipped, in URL-safe base 64.
// The checksum of gzip tells a damaged link from another script.

import type { Script } from "./work";

const PREFIX = /^#(script|lesson)=/;
/** The characters of a link, and the bytes of the script in it. */
const LONGEST_LINK = 100_000;
const LONGEST_SCRIPT = 1_000_000;

export class LinkError extends Error {}

export function hasScript(fragment: string): boolean {
  return PREFIX.test(fragment);
}

export async function toFragment({ text, isLesson }: Script): Promise<string> {
  const prefix = isLesson ? "#lesson=" : "#script=";
  const plain = new Blob([text]);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  if (plain.size > LONGEST_SCRIPT || (packed.byteLength * 4) / 3 + prefix.length > LONGEST_LINK) {
    throw new LinkError("This script is too long for a link. Save it, and send the file.");
  }
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Script> {
  const tooLong = new LinkError("The script in this link is too long to open. Ask for it as a file.");
  if (fragment.length > LONGEST_LINK) throw tooLong;
  try {
    const base64 = fragment.replace(PREFIX, "").replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
    const pieces: BlobPart[] = [];
    for (let size = 0; size <= LONGEST_SCRIPT; ) {
      const { value, done } = await reader.read();
      if (done) return { text: await new Blob(pieces).text(), isLesson: fragment.startsWith("#lesson=") };
      pieces.push(value);
      size += value.length;
    }
  } catch {
    throw new LinkError("This link is damaged, perhaps cut short when it was copied. Ask for it again.");
  }
  throw tooLong;
}
