// The service worker, which lets the page work without a network. `web/build` fills in the folder and its files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** Its name holds a hash of its contents, so a new version changes this file, and never mixes with an old one. */
const APP = "APP_FOLDER";
const PREFIX = `shoal ${worker.registration.scope} `;
const CACHE = PREFIX + APP;
const PAGE = "index.html";
const PROGRAM = "PROGRAM_FILES".trim().split(" ");
const AROUND_IT = ["poster.jpg", "icon.svg", "manifest.json"];
/** On a network that answers this slowly, the copy is better than the wait. */
const PATIENCE_MS = 3000;

async function install() {
  const cache = await caches.open(CACHE);
  const page = new Request(PAGE, { cache: "reload" });
  await cache.addAll([page, ...AROUND_IT, ...PROGRAM.map((name) => `${APP}/${name}`)]);
  // The font may have been fetched before this worker was there to keep it. If not, it is not wanted yet.
  const font = `${APP}/japanese.otf`;
  await cache
    .add(new Request(font, { cache: "only-if-cached", mode: "same-origin" }))
    .catch(() => {});
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/**
 * The page comes from the network if it can, so that a new version shows at once.
 * @param {Request} request
 */
async function fetchPage(request) {
  const asking = new AbortController();
  const asked = fetchWhole(request.url, asking.signal).catch(() => Response.error());
  /** @type {Promise<Response>} */
  const tooLate = new Promise((give) => setTimeout(give, PATIENCE_MS, Response.error()));
  const response = await Promise.race([asked, tooLate]);
  // A host that is overloaded or under repair is as good as none.
  const hasFailed = response.type === "error" || response.status >= 500 || response.status === 429;
  const copy = hasFailed && (await caches.match(PAGE, { cacheName: CACHE }));
  if (!copy) return asked;
  asking.abort();
  // Some hosts redirect `index.html` to its folder, and a browser shows no page that has that mark.
  return new Response(copy.body, copy);
}

/**
 * Waits for the last byte too, since the copy cannot stand in for a page that the browser has begun to show.
 * @param {string} address
 * @param {AbortSignal} signal
 */
async function fetchWhole(address, signal) {
  const response = await fetch(address, { cache: "no-cache", redirect: "manual", signal });
  await response.clone().arrayBuffer();
  return response;
}

/** @param {Request} request */
async function fetchFile(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request);
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok) cache.put(request, response.clone()).catch(console.warn);
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(worker.registration.scope.length).split(/[?#]/)[0] ?? "";
  // Other files in the same folder are none of Shoal's business.
  if (path === "" || path === PAGE) {
    event.respondWith(fetchPage(request));
  } else if (path.startsWith(`${APP}/`) || AROUND_IT.includes(path)) {
    event.respondWith(fetchFile(request));
  }
});
