// Calls to the hub. The pairing token travels in a cookie that scripts cannot read.

export const ROOT = "/api/v1";

/** Long enough for a TV to wake from deep sleep. */
const DEADLINE = 60_000;
/** An event stream has a heartbeat every 5 s. A link that died in sleep gives no error, only this much silence. */
export const SILENCE = 12_000;
/** The pause before a lost stream is opened again. */
export const RETRY = 1500;

/** What the hub said went wrong, or that it could not be reached. */
export class ApiError extends Error {
  /** @param {{kind?: string, message?: string, hint?: string}} failure With no kind, the hub gave no answer. */
  constructor({ kind = "away", message = "The hub did not answer.", hint }) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }

  /** The message and the hint together. */
  get words() {
    return `${this.message} ${this.hint ?? ""}`.trim();
  }
}

export const noAnswer = () =>
  new ApiError({ hint: "Check that it is running, and that this device is on the home network." });

/**
 * A template tag for paths, which escapes each value put into it.
 * @param {TemplateStringsArray} parts
 * @param {...(string | number)} values
 */
export function path(parts, ...values) {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/**
 * A query string, with its `?`, of the values that are not empty.
 * @param {Record<string, string | number | undefined>} values
 */
export function query(values) {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [path`${name}=${value}`] : []));
  return given.length ? `?${given.join("&")}` : "";
}

/**
 * @param {string} method
 * @param {string} route Under `/api/v1`.
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>} The reply's JSON. Throws `ApiError`.
 */
export async function api(method, route, body, headers) {
  let response;
  let reply;
  try {
    response = await fetch(ROOT + route, {
      method,
      headers: { ...(body && { "Content-Type": "application/json" }), ...headers },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(DEADLINE),
    });
    reply = await response.json();
  } catch {
    throw noAnswer();
  }
  if (!response.ok) throw new ApiError(reply.error ?? {});
  return reply;
}
