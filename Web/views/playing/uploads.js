// Shows this device's photos and videos on a TV. They go one at a time, and the first plays while the rest follow.

import { ApiError, path, ROOT } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { Signal } from "../../lib/signals.js";
import { deviceWith } from "../../state/devices.js";
import { chooseRoom, command, roomName } from "../../state/players.js";
import { iconButton } from "../../ui/controls.js";
import { report, toast } from "../../ui/toast.js";
import { pickRoom } from "./rooms.js";
import { slideSeconds } from "./slides.js";
import { takes } from "./suitability.js";
import { undoable } from "./undo.js";

/** @import { Status } from "../../state/players.js" */

/** The hub's limit. A browser that is refused in the middle of sending hears only that the connection broke. */
const LARGEST_FILE = 8 * 2 ** 30;

/** @type {Signal<{words: string, fraction: number} | undefined>} */
const progress = new Signal(undefined);
let sending = new AbortController();

const picker = h("input", { type: "file", multiple: true, accept: "image/*,video/*,audio/*", hidden: true });
picker.addEventListener("change", () => {
  const files = [...(picker.files ?? [])];
  picker.value = "";
  if (files.length === 0) return;
  /** @param {string} id */
  const send = (id) => {
    // This tab is not listed yet when it has only just become a player.
    const playable = files.filter((file) => !deviceWith(id) || takes(id, kindOf(file)));
    return sendAll(playable, id);
  };
  pickRoom(`Show ${counted(files.length, "file")} on`, send, { kinds: files.flatMap((file) => kindOf(file) ?? []) });
});
document.body.append(picker);

export const chooseFiles = () => picker.click();

/**
 * Undefined where the browser does not know, which leaves it to the hub.
 * @param {File} file
 */
const kindOf = (file) => ["image", "video", "audio"].find((kind) => file.type.startsWith(`${kind}/`));

/**
 * A file that fails is reported and the rest go on.
 * @param {File[]} files
 * @param {string} id
 */
async function sendAll(files, id) {
  sending.abort();
  sending = new AbortController();
  const { signal } = sending;
  const total = files.reduce((sum, file) => sum + file.size, 0) || 1;
  let [bytesDone, arrived] = [0, 0];
  /** @type {import("../../ui/toast.js").Offer | undefined} */
  let replaced;
  chooseRoom(id);
  for (const [index, file] of files.entries()) {
    const words = `Sending ${index + 1} of ${files.length} to ${roomName(id)}`;
    /** @param {number} bytes */
    const advance = (bytes) => {
      progress.value = { words, fraction: (bytesDone + bytes) / total };
    };
    advance(0);
    try {
      const route = path`/devices/${id}/upload?name=${file.name}&when=${arrived ? "last" : "replace"}`;
      const began = performance.now();
      const send = () => upload(`${route}&slideSeconds=${slideSeconds.value}`, file, advance, signal);
      const { status, offer } = await undoable(id, send);
      replaced ??= offer;
      const index = (status.queueLength ?? 0) - 1;
      if (arrived && ranOut(status, (performance.now() - began) / 1000)) await command(id, "queue/jump", { index });
      arrived += 1;
    } catch (error) {
      if (signal.aborted) return;
      report(error);
    }
    if (signal.aborted) return;
    bytesDone += file.size;
  }
  progress.value = undefined;
  if (arrived === files.length) toast(`Sent ${counted(arrived, "file")} to ${roomName(id)}`, { offer: replaced });
}

/**
 * Whether the queue ended while its newest entry was on the way. A last slide stays up, and does not say so.
 * @param {Status} status
 * @param {number} seconds How long that entry took to arrive.
 */
function ranOut({ state, kind, queueIndex, queueLength }, seconds) {
  if (!queueLength) return false;
  return (
    state === "stopped" || (kind === "image" && queueIndex === queueLength - 2 && seconds >= slideSeconds.value - 1)
  );
}

/**
 * `fetch` does not tell how much it has sent.
 * @param {string} route
 * @param {File} file
 * @param {(bytes: number) => void} advance
 * @param {AbortSignal} signal
 * @returns {Promise<Status>}
 */
function upload(route, file, advance, signal) {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over the limit of 8 GB.`);
    const request = new XMLHttpRequest();
    const lost = { message: `${file.name} did not reach the hub.`, hint: "Keep this page open while it is sent." };
    request.open("POST", ROOT + route);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => advance(event.loaded);
    request.onloadend = () =>
      request.status === 200 ? resolve(request.response) : reject(new ApiError(request.response?.error ?? lost));
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

export function uploadBar() {
  const cancel = () => {
    sending.abort();
    progress.value = undefined;
  };
  const bar = () =>
    h("label.progress", {}, () => progress.value?.words, h("progress", { value: () => progress.value?.fraction }));
  return show(
    () => progress.value !== undefined,
    (isSending) =>
      isSending && h("section.upload-bar", { "aria-label": "Sending" }, bar(), iconButton("close", "Cancel", cancel)),
  );
}
