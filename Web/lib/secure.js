// Where the hub serves the app by HTTPS.

/** @typedef {{port?: number, fingerprint: string, page: string}} HTTPS It has no port while HTTPS is not served. */

export const NOT_SERVED = "The secure page is not being served. `hearthcast doctor` says why.";

/**
 * It keeps the host's name, since the cookie that pairs this browser belongs to that.
 * @param {number} port
 * @param {string} [hash]
 */
export const secureAddress = (port, hash = "") => `https://${location.hostname}:${port}/${hash}`;
