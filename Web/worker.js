// The service worker. It keeps no copy of the app: only the page that stands in for it while the hub is off.

/** @typedef {{waitUntil: (work: Promise<unknown>) => void}} WorkerEvent */
/** @typedef {WorkerEvent & {addRoutes?: (routes: object) => Promise<void>}} InstallEvent */
/** @typedef {WorkerEvent & {request: Request, respondWith: (response: Promise<Response>) => void}} FetchEvent */

/** The DOM's types do not know a worker's scope. */
const worker = /** @type {any} */ (self);
const CACHE = "away";
/** It sets the kept files apart from the app's own, so that the app is never given one. */
const MARK = "?away";
const AWAY_PAGE = `/away/${MARK}`;
const AWAY_FILES = ["/away/away.js", "/styles/tokens.css", "/styles/base.css", "/styles/parts.css", "/icons/icon.svg"];
/** To a worker, a refused certificate looks like a hub that is off. The browser's warning must show somewhere. */
const LEFT_ALONE = /^\/(api|trust)\//;
/** A machine that is switched off does not refuse a connection. It says nothing. */
const PATIENCE = 4000;

async function keepAwayPage() {
  const cache = await caches.open(CACHE);
  await cache.addAll([AWAY_PAGE, ...AWAY_FILES.map((file) => file + MARK)]);
}

/** @param {string} url */
const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

/** @param {FetchEvent} event */
async function navigate(event) {
  const answer = fetch(event.request);
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([answer.catch(() => undefined), silence]);
  if (!response) return (await kept(AWAY_PAGE)) ?? answer;
  // The hub may have been upgraded.
  event.waitUntil(keepAwayPage().catch(() => {}));
  return response;
}

worker.addEventListener("install", (/** @type {InstallEvent} */ event) => {
  // Where a browser can, calls and media do not even wake the worker.
  event.addRoutes?.({ condition: { urlPattern: "/api/*" }, source: "network" }).catch(() => {});
  event.waitUntil(keepAwayPage().then(() => worker.skipWaiting()));
});

worker.addEventListener("fetch", (/** @type {FetchEvent} */ event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (origin !== location.origin || LEFT_ALONE.test(pathname) || request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(navigate(event));
  else if (search === MARK) event.respondWith(kept(request.url).then((file) => file ?? fetch(request)));
});
