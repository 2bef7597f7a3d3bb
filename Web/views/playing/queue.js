// A room's queue: play an entry, drag it elsewhere, remove it, or save the lot.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { Pages } from "../../lib/pages.js";
import { derived, effect } from "../../lib/signals.js";
import { deviceWith } from "../../state/devices.js";
import { command, statusOf } from "../../state/players.js";
import { iconButton } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { emptyState, linkButton, trackRow } from "../../ui/parts.js";
import { reorderHandle } from "../../ui/reorder.js";
import { ask, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { inCurrentRoom } from "./now-playing.js";
import { roomPicker } from "./rooms.js";

/** @import { Track } from "../../state/players.js" */

/** @param {{isPage: boolean}} place */
export function queueView({ isPage }) {
  return inCurrentRoom((id) => {
    /** @type {string | undefined} Sent with each edit, so that one made on a list that has changed is refused. */
    let version;
    /** @type {Pages<Track>} */
    const pages = new Pages(async (start, count) => {
      const page = await api("GET", path`/devices/${id}/queue?start=${start}&count=${count}`);
      version = page.version;
      return { total: page.total, items: page.entries };
    });
    onEvent("queue", ({ device }) => device === id && pages.refresh());
    const isOnline = derived(() => deviceWith(id)?.online);
    effect(() => isOnline() && pages.refresh());

    /** @type {(name: string, body: object) => Promise<unknown>} */
    const edit = (name, body) => command(id, `queue/${name}`, { ...body, version }).finally(() => pages.refresh());
    const current = derived(() => statusOf(id)?.queueIndex);
    const header = h(
      "header.page-header",
      {},
      h(isPage ? "h1" : "h2", {}, "Queue"),
      h(
        "div.actions",
        { hidden: () => !pages.total },
        h("span.detail", {}, () => counted(pages.total ?? 0, "item")),
        iconButton("more", "More for the queue", () => queueMenu(id)),
      ),
    );
    const full = () => {
      /** @type {LongList<Track>} */
      const list = new LongList({
        label: "Queue",
        pages,
        opensAt: current() ?? undefined,
        build: (track, index) =>
          trackRow(track, {
            isCurrent: () => current() === index,
            action: () => edit("jump", { index }),
            controls: [
              iconButton("close", `Remove ${track.title}`, () => edit("remove", { indexes: [index] })),
              reorderHandle(list, track.title, (from, to) => edit("move", { from, to })),
            ],
          }),
      });
      return list.element;
    };
    const advice = "Choose something in the library, and play it now, next or last.";
    const empty = () => emptyState("queue", "The queue is empty", advice, linkButton("Open the library", "library"));
    return [header, h("div.toolbar", { hidden: !isPage }, roomPicker()), listing(pages, full, empty)];
  });
}

/** @param {string} id */
function queueMenu(id) {
  const save = () =>
    ask({
      title: "Save as a playlist",
      fields: [{ label: "Name" }],
      verb: "Save",
      run: async (name) => {
        const { count } = await command(id, "queue/save", { name });
        toast(`Saved ${counted(count, "item")} as ${name}`);
      },
    });
  return menu("Queue", [
    { label: "Save as a playlist", icon: "playlist", run: save },
    { label: "Stop and clear", icon: "trash", run: () => command(id, "queue/clear") },
  ]);
}
