// A room's queue: play an entry, drag it elsewhere, remove it, or save the lot.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { h, show } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { Pages } from "../../lib/pages.js";
import { derived, effect } from "../../lib/signals.js";
import { deviceWith } from "../../state/devices.js";
import { command, statusOf } from "../../state/players.js";
import { iconButton } from "../../ui/controls.js";
import { ListEdits } from "../../ui/list-edits.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { emptyState, linkButton, trackRow } from "../../ui/parts.js";
import { reorderHandle } from "../../ui/reorder.js";
import { ask, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { inCurrentRoom } from "./now-playing.js";
import { roomPicker } from "./rooms.js";
import { undo, undoable } from "./undo.js";

/** @import { Track } from "../../state/players.js" */

/** @type {import("../../pages.js").View} */
export function queueView(_query, isPane) {
  return inCurrentRoom((id) => {
    /** @type {Pages<Track>} */
    const pages = new Pages(async (start, count) => {
      const { total, entries, version } = await api("GET", path`/devices/${id}/queue?start=${start}&count=${count}`);
      return { total, items: entries, version };
    });
    onEvent("queue", ({ device }) => device === id && pages.refresh());
    const isOnline = derived(() => deviceWith(id)?.online);
    effect(() => isOnline() && pages.refresh());

    /**
     * An edit that is made on a list that has changed meanwhile is refused.
     * @param {string} name
     * @param {object} body
     */
    const send = async (name, body) => {
      const status = await command(id, `queue/${name}`, { ...body, version: pages.version });
      pages.version = status.queueVersion ?? pages.version;
      return status;
    };
    const edits = new ListEdits(pages, {
      move: (from, to) => send("move", { from, to }),
      remove: async (index) => {
        const { offer } = await undoable(id, () => send("remove", { indexes: [index] }));
        if (offer) toast("Removed from the queue", { offer });
      },
    });
    const current = derived(() => statusOf(id)?.queueIndex);
    const header = h(
      "header.page-header",
      {},
      h(isPane ? "h2" : "h1", {}, "Queue"),
      h(
        "div.actions",
        {},
        h("span.detail", { hidden: () => !pages.total }, () => counted(pages.total ?? 0, "item")),
        undoButton(id),
        iconButton("more", "More for the queue", () => queueMenu(id, edits), { hidden: () => !pages.total }),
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
            action: () => edits.inTurn(() => send("jump", { index })),
            controls: [
              iconButton("close", `Remove ${track.title}`, () => edits.remove(index)),
              reorderHandle(list, track.title, edits),
            ],
          }),
      });
      return list.element;
    };
    const advice = "Choose something in the library, and play it now, next or last.";
    const empty = () => emptyState("queue", "The queue is empty", advice, linkButton("Open the library", "library"));
    return [header, h("div.toolbar", { hidden: isPane }, roomPicker()), listing(pages, full, empty)];
  });
}

/**
 * It stays for as long as there is something to bring back, unlike a toast's.
 * @param {string} id
 */
function undoButton(id) {
  const labels = { replace: "Undo replacing the queue", clear: "Undo clearing the queue", remove: "Undo the removal" };
  return show(
    () => statusOf(id)?.undo,
    (last) => last && iconButton("undo", labels[last.action], () => undo(id, last.step)),
  );
}

/**
 * @param {string} id
 * @param {ListEdits} edits
 */
function queueMenu(id, edits) {
  const clear = async () => {
    await edits.settled();
    const { offer } = await undoable(id, () => command(id, "queue/clear"));
    if (offer) toast("The queue is cleared", { offer });
  };
  const save = () =>
    ask({
      title: "Save as a playlist",
      fields: [{ label: "Name" }],
      verb: "Save",
      run: async (name) => {
        await edits.settled();
        const { count } = await command(id, "queue/save", { name });
        toast(`Saved ${counted(count, "item")} as ${name}`);
      },
    });
  return menu("Queue", [
    { label: "Save as a playlist", icon: "playlist", run: save },
    { label: "Stop and clear", icon: "trash", run: clear },
  ]);
}
