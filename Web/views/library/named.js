// Where a link on an artist's or an album's name leads: to its page, or else to a choice or a search.

import { query } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { link, redirect } from "../../lib/router.js";
import { deviceWith } from "../../state/devices.js";
import { ownLibrary } from "../../state/media.js";
import { loaded } from "../../ui/listing.js";
import { pageHeader } from "../../ui/parts.js";
import { entryRow, playAlone } from "./cards.js";
import { linkTo } from "./entries.js";

/** @import { Entry } from "./entries.js" */

/** @param {Record<string, string | undefined>} wanted */
export function namedPage({ name, group, artist, library }) {
  /** @type {Live<Entry[]>} */
  const found = new Live(`/named${query({ name, group, artist })}`);
  /** @param {Entry[]} all */
  const choose = (all) => {
    const nearest = all.filter((entry) => entry.library === (library ?? ownLibrary()));
    const entries = nearest.length > 0 ? nearest : all;
    if (entries.length < 2) return void redirect(entries[0] ? linkTo(entries[0]) : link("library", { q: name }));
    /** @param {Entry} entry */
    const row = (entry) =>
      entryRow(entry, playAlone, { detail: [entry.artist, entry.year, deviceWith(entry.library)?.name] });
    return h("div", {}, entries.map(row));
  };
  return [pageHeader(name), loaded(found, (entries) => show(entries, choose))];
}
