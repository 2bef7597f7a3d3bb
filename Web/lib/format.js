// Numbers and names as people read them.

/**
 * Such as 3:07 or 1:02:03.
 * @param {number} seconds
 */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/**
 * Such as "40 s", "48 min" or "1 h 52 min".
 * @param {number} seconds
 */
export function span(seconds) {
  if (seconds < 59.5) return `${Math.max(0, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  return [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`]
    .filter(Boolean)
    .join(" ");
}

/**
 * Without case and accents, for comparing.
 * @param {string} text
 */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Such as "1 track" or "1,200 tracks".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} date In ISO 8601. */
export function day(date) {
  return new Date(date).toLocaleDateString("en", { dateStyle: "medium" });
}

/**
 * Joins the parts that are there.
 * @param {...(string | number | false | null | undefined)} parts
 */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @returns {{browser?: string, system?: string}} */
export function browserKind() {
  /** @param {Record<string, string>} names By a word of the user agent; the first that is found wins. */
  const pick = (names) => Object.entries(names).find(([word]) => navigator.userAgent.includes(word))?.[1];
  const browser = pick({ Firefox: "Firefox", FxiOS: "Firefox", Edg: "Edge", Chrom: "Chrome", CriOS: "Chrome" });
  const mac = navigator.maxTouchPoints > 1 ? "iPad" : "Mac";
  const system = pick({
    iPhone: "iPhone",
    iPad: "iPad",
    Android: "Android",
    Mac: mac,
    Windows: "Windows",
    CrOS: "Chromebook",
    Linux: "Linux",
  });
  return { browser: browser ?? pick({ Safari: "Safari" }), system };
}

/** A name for this browser, such as "Safari on iPhone". */
export function browserName() {
  const { browser = "A browser", system } = browserKind();
  return [browser, system].filter(Boolean).join(" on ");
}
