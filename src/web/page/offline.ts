// Keeps the page in the browser, so that it opens without its host. All its files are of one build,
// and a newer build replaces them together.

/** The hash of the other files, which the build puts here. A browser looks for changes only in this one. */
declare const BUILD: string;

type Lasting = Event & { waitUntil: (work: Promise<unknown>) => void };
type Fetching = Event & { request: Request; respondWith: (response: Promise<Response>) => void };

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim: () => Promise<void> };
  skipWaiting: () => Promise<void>;
  oninstall: (event: Lasting) => void;
  onactivate: (event: Lasting) => void;
  onfetch: (event: Fetching) => void;
};

const FILES = ["./", "main.js", "worker.js", "style.css", "icon.svg", "grundy.wasm", "licences.txt"];
/** One host may have several copies of the page. */
const PREFIX = `grundy ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.oninstall = (event) => event.waitUntil(install());
worker.onactivate = (event) => event.waitUntil(activate());
worker.onfetch = (event) => event.respondWith(answer(event.request));

export {};
