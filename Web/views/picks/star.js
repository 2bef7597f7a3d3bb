// Making something a favourite.

import { favouriteEntry, toggleFavourite } from "../../state/picks.js";
import { iconButton } from "../../ui/controls.js";
import { toast } from "../../ui/toast.js";

/** @import { Attributes } from "../../lib/dom.js" */
/** @import { Pick } from "../../state/picks.js" */
/** @import { Choice } from "../../ui/sheet.js" */

/**
 * @param {() => Pick | undefined} present
 * @param {() => unknown} toggle
 * @param {Attributes} [attributes]
 */
export function starButton(present, toggle, attributes) {
  const isOn = () => present() !== undefined;
  return iconButton(() => (isOn() ? "starred" : "star"), "Favourite", toggle, { "aria-pressed": isOn, ...attributes });
}

/** @param {{library: string, id: string}} entry */
export function entryStar({ library, id }) {
  const present = () => favouriteEntry({ library, id });
  return starButton(present, () => toggleFavourite(present(), { source: { library, id } }));
}

/**
 * The same in a menu.
 * @param {Pick | undefined} present
 * @param {object} source As the route takes it.
 * @returns {Choice}
 */
export function starChoice(present, source) {
  const run = async () => {
    const { title } = await toggleFavourite(present, { source });
    toast(present ? `${title} is no longer a favourite` : `${title} is a favourite`);
  };
  return { label: present ? "Remove from favourites" : "Add to favourites", icon: present ? "starred" : "star", run };
}

/** @param {{library: string, id: string}} entry */
export const favouriteChoice = ({ library, id }) => starChoice(favouriteEntry({ library, id }), { library, id });
