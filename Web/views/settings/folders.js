// The shared folders and the progress of their scan.

import { api } from "../../lib/api.js";
import { h, show, when } from "../../lib/dom.js";
import { counted, dotted } from "../../lib/format.js";
import { media, scan } from "../../state/media.js";
import { button, iconButton } from "../../ui/controls.js";
import { badge, notice, row, section } from "../../ui/parts.js";
import { ask, menu, sheet } from "../../ui/sheet.js";
import { chooseFolder, folderName, isWithin } from "./folder-chooser.js";

/** @import { Omission, Problem } from "../../state/media.js" */

const USUAL_ENCODING = "windows-1252";
/** The code pages that old taggers wrote, by the names that people know them by. */
const ENCODINGS = new Map([
  [USUAL_ENCODING, "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["gbk", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
  ["utf-8", "Unicode"],
]);

/** A bar that is there only while a scan runs. */
export function scanProgress() {
  const words = () =>
    `Scanning: ${scan.value?.done.toLocaleString("en")} of ${counted(scan.value?.found ?? 0, "file")}`;
  const bar = () => h("progress", { max: () => scan.value?.found || 1, value: () => scan.value?.done });
  return when(
    () => scan.value?.isScanning,
    () => h("label.progress", {}, words, bar()),
  );
}

/** @param {Problem[]} problems */
function listSkipped(problems) {
  const lines = problems.flatMap(({ path, reason }) => [h("dt", {}, path), h("dd", {}, reason)]);
  return sheet("Skipped files", () => h("dl.problems", { tabindex: 0 }, lines));
}

/** @param {Omission[]} omissions */
function listLeftOut(omissions) {
  const lines = omissions.flatMap(({ count, reason }) => [h("dt", {}, counted(count, "file")), h("dd", {}, reason)]);
  return sheet("Left out", () => h("dl.problems", { tabindex: 0 }, lines));
}

/** @param {string} folder */
const encodingOf = (folder) => media.value?.tagEncodings[folder] ?? USUAL_ENCODING;

/** @param {string} folder */
function chooseEncoding(folder) {
  /** @param {string} tagEncoding */
  const save = async (tagEncoding) => {
    await api("PUT", "/media/tag-encodings", { path: folder, tagEncoding });
    await media.reload();
  };
  const other = () =>
    ask({
      title: "Encoding of old tags",
      note: "Such as windows-1253 for Greek, or windows-1255 for Hebrew.",
      fields: [{ label: "Encoding", value: encodingOf(folder) }],
      verb: "Save",
      run: save,
    });
  /** @type {import("../../ui/sheet.js").Choice[]} */
  const known = [...ENCODINGS].map(([name, label]) => ({
    label,
    detail: name,
    icon: "subtitles",
    isChosen: name === encodingOf(folder),
    run: () => save(name),
  }));
  return menu("Encoding of old tags", [...known, { label: "Another…", icon: "edit", run: other }]);
}

/** @param {string} folder */
function unshare(folder) {
  return ask({
    title: `Stop sharing ${folderName(folder)}?`,
    note: "Its files are left as they are.",
    verb: "Stop sharing",
    run: () => api("DELETE", "/media/choices", { path: folder }).then(media.reload),
  });
}

/** @param {string} folder */
function folderRow(folder) {
  const encoding = () => `Old tags: ${ENCODINGS.get(encodingOf(folder)) ?? encodingOf(folder)}`;
  return row({
    lead: badge("folder"),
    title: folderName(folder),
    detail: () => dotted(encoding(), folder),
    action: () => chooseEncoding(folder),
    controls: iconButton("trash", `Stop sharing ${folderName(folder)}`, () => unshare(folder), {
      hidden: () => !media.value?.roots.some((root) => isWithin(folder, root)),
    }),
  });
}

export function folderSettings() {
  const contents = () => {
    const { tracks = 0, audiobooks = 0, videos = 0, photos = 0 } = media.value?.totals ?? {};
    const books = audiobooks > 0 && counted(audiobooks, "audiobook");
    return dotted(counted(tracks, "track"), books, counted(videos, "video"), counted(photos, "photo"));
  };
  const skipped = show(
    () => media.value?.totals.skipped,
    (count) =>
      count
        ? button(`${counted(count, "file")} skipped`, () => listSkipped(media.value?.totals.problems ?? []))
        : undefined,
  );
  const omissions = () => media.value?.totals.leftOut ?? [];
  const leftOut = show(
    () => omissions().reduce((sum, { count }) => sum + count, 0),
    (count) => (count ? button(`${count.toLocaleString("en")} left out`, () => listLeftOut(omissions())) : undefined),
  );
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
      {},
      button("Share a folder", chooseFolder, { icon: "add" }),
      show(hasNone, (none) => !none && button("Scan again", () => api("POST", "/media/rescan"), { icon: "replay" })),
      skipped,
      leftOut,
    ),
    h("p.note", { hidden: hasNone }, "If names in a folder are garbled, tap it and choose its encoding."),
  );
}
