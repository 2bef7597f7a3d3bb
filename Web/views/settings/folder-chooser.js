// Choosing a folder to share, beneath the roots that the owner allowed at the command line.

import { api, query } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { Signal } from "../../lib/signals.js";
import { media } from "../../state/media.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/listing.js";
import { note, row } from "../../ui/parts.js";
import { closeSheet, sheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";

/** @typedef {{path?: string, parent?: string, folders: string[]}} Choices Without a path, the folders are the roots. */

/** @param {string} folder */
export const folderName = (folder) => folder.split("/").at(-1) || folder;

/** @type {(folder: string, above: string) => boolean} */
export const isWithin = (folder, above) => `${folder}/`.startsWith(above.endsWith("/") ? above : `${above}/`);

export function chooseFolder() {
  return sheet("Share a folder", () => {
    /** @type {Signal<string | undefined>} */
    const place = new Signal(undefined);
    /** @param {string | undefined} folder */
    const open = (folder) => {
      place.value = folder;
    };
    return show(
      () => place.value,
      (path) => {
        /** @type {Live<Choices>} */
        const choices = new Live(`/media/choices${query({ path })}`);
        const up =
          path &&
          row({ lead: icon("left"), title: folderName(path), detail: path, action: () => open(choices.value?.parent) });
        const body = loaded(choices, (value) => show(value, (now) => folderList(now, open, choices.reload)));
        return h("div.choices", {}, up, body);
      },
    );
  });
}

/**
 * @param {Choices} choices
 * @param {(folder: string) => void} open
 * @param {() => unknown} reload
 */
function folderList({ path, folders }, open, reload) {
  if (!path && folders.length === 0) {
    const advice =
      "Once, on the hub's machine, name the folder beneath which browsers may choose: `hearthcast media allow FOLDER`. What is shared can be played by every device in the home.";
    return h("div.form", {}, note(advice), button("Look again", reload));
  }
  /** @param {string} folder */
  const isShared = (folder) => media.value?.folders.some((shared) => isWithin(folder, shared));
  const rows = folders.map((folder) =>
    row({
      lead: icon("folder"),
      title: path ? folderName(folder) : folder,
      trail: [isShared(folder) && h("span.tag", {}, "Shared"), icon("right")],
      action: () => open(folder),
    }),
  );
  if (!path) return rows;
  const share = async () => {
    await api("POST", "/media/choices", { path });
    await closeSheet();
    await media.reload();
    toast(`${folderName(path)} is shared`);
  };
  const action = isShared(path)
    ? note("It is shared already.")
    : button(`Share ${folderName(path)}`, share, { primary: true });
  return [...rows, h("div.form.foot", {}, action)];
}
