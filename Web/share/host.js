/** The page's calls to the machine that shares its screen. */

/** @typedef {{token: string, code: string, state: string, screen: string}} Admission */

/** An error that the host itself gave. Any other means that it could not be reached. */
export class Refusal extends Error {
  /** @param {{kind: string, message: string, hint?: string}} failure */
  constructor({ kind, message, hint }) {
    super(hint ? `${message} ${hint}` : message);
    this.kind = kind;
  }
}

/**
 * @param {string} path
 * @param {{type: string, body: string}} [post]
 */
async function call(path, post) {
  const response = await fetch(path, {
    method: post ? "POST" : "GET",
    body: post?.body,
    headers: {
      Authorization: `Bearer ${sessionStorage.getItem("token")}`,
      ...(post && { "Content-Type": post.type }),
    },
    signal: AbortSignal.timeout(3000),
  });
  if (!response.ok) throw new Refusal((await response.json()).error);
  return response;
}

/**
 * How this tab's request stands, or null if the host does not know it. A reload keeps the request.
 * @returns {Promise<Admission | null>}
 */
export async function checkAdmission() {
  if (!sessionStorage.getItem("token")) return null;
  try {
    return await (await call("/admission")).json();
  } catch (error) {
    if (error instanceof Refusal && error.kind === "unpaired") return null;
    throw error;
  }
}

/** @returns {Promise<Admission>} */
export async function requestAdmission() {
  const systems = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
  const name = `A browser on ${systems.find((system) => navigator.userAgent.includes(system)) ?? "some device"}`;
  const response = await call("/admission", { type: "application/json", body: JSON.stringify({ name }) });
  const admission = await response.json();
  sessionStorage.setItem("token", admission.token);
  return admission;
}

/**
 * @param {string} offer
 * @param {boolean} isLowDelay Whether the picture is shown at once, and not held back for the sound.
 */
export async function exchange(offer, isLowDelay) {
  return (await call(isLowDelay ? "/whep?delay=low" : "/whep", { type: "application/sdp", body: offer })).text();
}
