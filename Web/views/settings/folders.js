// The shared folders and the progress of their scan.

import { api } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { counted, dotted } from "../../lib/format.js";
import { media, scan } from "../../state/media.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { note, notice, row, section } from "../../ui/parts.js";
import { sheet } from "../../ui/sheet.js";

/** @import { Problem } from "../../state/media.js" */

/** A bar that is there only while a scan runs. */
export function scanProgress() {
  const words = () =>
    `Scanning: ${scan.value?.done.toLocaleString("en")} of ${counted(scan.value?.found ?? 0, "file")}`;
  const bar = () => h("progress", { max: () => scan.value?.found || 1, value: () => scan.value?.done });
  return show(
    () => scan.value?.isScanning,
    (isScanning) => isScanning && h("label.progress", {}, words, bar()),
  );
}

/** @param {Problem[]} problems */
function listSkipped(problems) {
  const lines = problems.flatMap(({ path, reason }) => [h("dt", {}, path), h("dd", {}, reason)]);
  return sheet("Skipped files", () => h("dl.problems", { tabindex: 0 }, lines));
}

export function folderSettings() {
  const contents = () => {
    const { tracks = 0, videos = 0, photos = 0 } = media.value?.totals ?? {};
    return dotted(counted(tracks, "track"), counted(videos, "video"), counted(photos, "photo"));
  };
  const skipped = show(
    () => media.value?.totals.skipped,
    (count) =>
      count
        ? button(`${counted(count, "file")} skipped`, () => listSkipped(media.value?.totals.problems ?? []))
        : undefined,
  );
  /** @param {string} folder */
  const folderRow = (folder) =>
    row({ lead: h("span.badge", {}, icon("folder")), title: folder.split("/").at(-1) || folder, detail: folder });
  const hasNone = () => !media.value?.folders.length;
  return section(
    "Shared folders",
    h(
      "div.card",
      { hidden: hasNone },
      show(
        () => media.value?.folders ?? [],
        (folders) => folders.map(folderRow),
      ),
      h("p.note", {}, contents),
      scanProgress(),
    ),
    notice(() => scan.value?.notice),
    h(
      "div.actions",
      { hidden: hasNone },
      button("Scan again", () => api("POST", "/media/rescan"), { icon: "replay" }),
      skipped,
    ),
    note("To share a folder, run `hearthcast media add FOLDER` on the hub's machine."),
  );
}
