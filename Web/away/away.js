// The service worker shows this page at the app's address while the hub is off. It loads the app once the hub answers.

const RETRY = 1000;
const PATIENCE = 3000;

async function look() {
  const response = await fetch("/", { method: "HEAD", signal: AbortSignal.timeout(PATIENCE) }).catch(() => undefined);
  if (!response?.ok) setTimeout(look, RETRY);
  else if (location.pathname.startsWith("/away")) location.replace("/");
  else location.reload();
}

setTimeout(look, RETRY);

export {};
