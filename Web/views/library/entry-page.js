// Chooses the page that suits an entry, and puts the trail that leads to it above.

import { show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { derived } from "../../lib/signals.js";
import { deviceWith } from "../../state/devices.js";
import { ownLibrary } from "../../state/media.js";
import { breadcrumbs, spinner } from "../../ui/parts.js";
import { filmPage } from "../films/film.js";
import { bookPage, seriesPage } from "../films/serials.js";
import { monthsPage } from "../photos/months.js";
import { containerPage } from "./container.js";
import { linkTo } from "./entries.js";
import { fromLibrary } from "./lists.js";
import { albumPage, artistPage } from "./music.js";

/** @import { Live } from "../../lib/live.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Arrangement } from "./lists.js" */

/**
 * @param {string} library
 * @param {string} id
 * @param {Arrangement} query
 */
export function entryPage(library, id, { sort, filter }) {
  /** @type {Live<Entry[]>} */
  const trail = fromLibrary(library, "trail", { id });
  // A season is shown within its series.
  const path = derived(() =>
    trail.value?.filter(({ category }) => category !== "season" || trail.value?.at(-1)?.category !== "season"),
  );
  const steps = () => [
    { title: deviceWith(library)?.name ?? "Library", href: link("library", { library }) },
    ...(path() ?? []).slice(0, -1).map((entry) => ({ title: entry.title, href: linkTo(entry) })),
  ];
  /** @param {Entry | undefined} entry */
  const page = (entry) => {
    const plain = () => containerPage(library, id, entry, { sort, filter });
    if (entry?.kind === "video") return filmPage(entry);
    if (entry?.category === "series") return seriesPage(entry, entry.id === id ? undefined : id);
    if (entry?.category === "book") return bookPage(entry);
    if (entry?.kind === "album") return albumPage(entry, plain);
    if (entry?.kind === "artist") return artistPage(entry, plain);
    return library === ownLibrary() && id === "photos" ? monthsPage(library) : plain();
  };
  // A scan changes counts all the time, which must not cost the user their place.
  const subject = () => {
    const entry = trail.error?.kind === "notFound" ? undefined : path()?.at(-1);
    return { isKnown: Boolean(trail.value ?? trail.error), entry: entry && { ...entry, childCount: undefined } };
  };
  return [show(steps, breadcrumbs), show(subject, ({ isKnown, entry }) => (isKnown ? page(entry) : spinner()))];
}
