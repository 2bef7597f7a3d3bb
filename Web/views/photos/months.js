// The hub's own photos in one grid, newest first, under a heading for each month.

import { h, show } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { listing, loaded } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { artwork, emptyState, headingLink, pageHeader, tile } from "../../ui/parts.js";
import { linkTo } from "../library/entries.js";
import { ALL_PHOTOS, childrenOf, fromLibrary } from "../library/lists.js";

/** @import { Live } from "../../lib/live.js" */
/** @import { Entry } from "../library/entries.js" */

/** @param {string} title Such as `2024-08`. */
function monthName(title) {
  const date = new Date(`${title}-15T12:00`);
  return Number.isNaN(date.getTime()) ? title : date.toLocaleDateString("en", { month: "long", year: "numeric" });
}

/** @param {string} library */
export function monthsPage(library) {
  /** @type {Live<{entries: Entry[]}>} */
  const containers = fromLibrary(library, "browse", { id: "photos", count: 5000 });
  const pages = childrenOf(library, ALL_PHOTOS.id, { sort: ALL_PHOTOS.sort });
  /** @type {(photo: Entry, index: number) => HTMLElement} */
  const build = (photo, index) =>
    tile({
      shape: "photo",
      lead: artwork(photo.artwork, "image", photo.title),
      title: photo.title,
      href: link("photo", { library, ...ALL_PHOTOS, at: String(index) }),
    });
  /** @type {LongList<Entry> | undefined} */
  let list;
  /** @param {Entry[]} months */
  const grid = (months) => {
    const groups = months.map((month) => ({
      heading: h("h2.month", {}, headingLink(monthName(month.title), linkTo(month))),
      count: month.childCount ?? 0,
    }));
    // A new list has no height until it is on the page, and the user would lose their place with each photo that is added.
    const height = list?.element.style.height ?? "0";
    list = new LongList({ label: "Photos", pages, build, shape: "photo", groups });
    return h("div.months", { "--height": height }, [...groups.map(({ heading }) => heading), list.element]);
  };
  const full = () =>
    loaded(containers, (page) =>
      show(
        () => page().entries.filter(({ id }) => id !== ALL_PHOTOS.id),
        (months) => months.length > 0 && grid(months),
      ),
    );
  const count = h("span.detail", {}, () => pages.total !== undefined && counted(pages.total, "photo"));
  return [
    pageHeader("Photos", count),
    listing(pages, full, () => emptyState("image", "No photos yet", "Share a folder that has some, in Settings.")),
  ];
}
