// The sheet that groups rooms: a tick and a volume for each, and the group's own volume.

import { api, path } from "../../lib/api.js";
import { each, h, when } from "../../lib/dom.js";
import { dotted } from "../../lib/format.js";
import { coalesced, Live } from "../../lib/live.js";
import { derived, effect, Signal } from "../../lib/signals.js";
import { can, deviceWith } from "../../state/devices.js";
import { chooseRoom, command, currentRoom, HUB_FAMILY, headline, isPlaying, statusOf } from "../../state/players.js";
import { iconButton, slider } from "../../ui/controls.js";
import { caption, note, notice } from "../../ui/parts.js";
import { sheet } from "../../ui/sheet.js";
import { attempt } from "../../ui/toast.js";
import { volumeControl } from "./transport.js";
import { delayInWords, pairButtons, SIDES, trimControls } from "./trim.js";

/** @import { Group, Member } from "../../state/players.js" */

const EXACT = "Exact rooms play as one, even side by side.";
const NEAR =
  "A near room can be a little early or late, which sounds like an echo where you hear two rooms at once. " +
  "Tick it, then adjust its delay by ear.";

/** Every room that can be grouped, and the group that is being edited. */
class Grouping {
  /** @type {Live<Group[]>} */
  all = new Live("/rooms?all=true", ["rooms", "device", "device-removed"]);
  /** A room of that group. */
  #anchor;

  /** @param {string} id */
  constructor(id) {
    this.#anchor = new Signal(id);
  }

  get group() {
    return this.groupOf(this.#anchor.value);
  }

  get members() {
    return this.group?.members ?? [];
  }

  /** By name, so that a tick moves nothing. */
  get rooms() {
    return (this.all.value ?? []).flatMap(({ members }) => members).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** @param {string} id */
  groupOf(id) {
    return this.all.value?.find(({ members }) => members.some((member) => member.id === id));
  }

  /** @param {string} id */
  has(id) {
    return this.members.some((member) => member.id === id);
  }

  /**
   * The member to address the group by: the first that is there.
   * @param {string} [except]
   */
  speaker(except) {
    const others = this.members.filter(({ id }) => id !== except);
    return (others.find(({ id }) => deviceWith(id)?.online) ?? others.at(0))?.id;
  }

  /**
   * @param {string} id
   * @param {boolean} isIn
   */
  async set(id, isIn) {
    const other = this.speaker(id);
    if (isIn === this.has(id) || !other) return;
    // The sheet and Now Playing stay with the music.
    if (!isIn && id === this.#anchor.value) this.#anchor.value = other;
    await command(id, isIn ? "group/join" : "group/leave", isIn ? { leader: other } : undefined);
    if (!isIn && id === currentRoom()?.id) chooseRoom(other);
    await this.all.reload();
  }

  /**
   * How closely a room plays in this group, or would.
   * @param {Member} room
   */
  closeness({ id, sync }) {
    const word = { exact: "Exact", near: "Near" };
    const family = this.groupOf(id)?.family;
    if (family === HUB_FAMILY || (this.has(id) && this.members.length > 1)) return word[sync];
    if (this.has(id)) return sync === "exact" ? word.exact : "Exact with its own make, near with others";
    return family === this.group?.family || can(id, "sync") ? word.exact : word.near;
  }
}

/** @param {string} id */
export function groupRooms(id) {
  return sheet("Group rooms", () => {
    const grouping = new Grouping(id);
    const list = each(
      h("div"),
      () => grouping.rooms,
      (room) => roomRow(grouping, room),
    );
    // Without a group volume of its own, the hub sets each member's.
    const hasVolume = () =>
      grouping.members.some((member) => can(member.id, "groupVolume") || can(member.id, "volume"));
    const volume = when(
      () => grouping.members.length > 1 && hasVolume(),
      () => groupVolume(grouping),
    );
    const pair = pairButtons(() => (grouping.group?.family === HUB_FAMILY ? grouping.members : []));
    const alone = h("p.note", { hidden: () => grouping.rooms.length !== 1 }, "No other room can play along just now.");
    const failure = notice(() => grouping.all.error?.words);
    return h("div.form", {}, failure, list, alone, volume, pair, note(`${EXACT} ${NEAR}`));
  });
}

/**
 * @param {Grouping} grouping
 * @param {() => Member} room
 */
function roomRow(grouping, room) {
  const { id } = room();
  const isTrimmed = () =>
    grouping.has(id) && !room().follows && grouping.members.length > 1 && grouping.group?.family === HUB_FAMILY;
  const detail = () => {
    const { side, delay } = room();
    const closeness = grouping.closeness(room());
    if (isTrimmed()) return dotted(closeness, side !== "both" && SIDES[side], delay !== 0 && delayInWords(delay));
    if (grouping.has(id)) return closeness;
    // What a tick would take it from.
    const mates = grouping.groupOf(id)?.members.flatMap((member) => (member.id === id ? [] : member.name)) ?? [];
    return dotted(closeness, mates.length > 0 && `With ${mates.join(", ")}`, isPlaying(id) && headline(id).title);
  };
  const isOpen = new Signal(false);
  const fold = () => {
    isOpen.value = !isOpen.value;
  };
  const adjust = iconButton("settings", () => `Adjust ${room().name}`, fold, {
    "aria-expanded": () => isOpen.value,
    "data-on": () => isOpen.value,
    hidden: () => !isTrimmed(),
  });
  const words = caption(() => room().name, detail);
  return h(
    "div.group-room",
    { role: "group", "aria-label": () => room().name },
    h("div.tick-row", {}, h("label", {}, tick(grouping, room), words), adjust),
    notice(() => (grouping.has(id) ? room().problem : null)),
    volumeControl(id),
    when(
      () => isOpen.value && isTrimmed(),
      () => trimControls(room, grouping.all.reload),
    ),
  );
}

/**
 * It moves at once, and goes back if the hub refuses.
 * @param {Grouping} grouping
 * @param {() => Member} room
 */
function tick(grouping, room) {
  const { id } = room();
  /** @type {Signal<boolean | undefined>} */
  const wanted = new Signal(undefined);
  const send = coalesced(async () => {
    const isIn = wanted.value;
    if (isIn === undefined) return;
    await attempt(() => grouping.set(id, isIn));
    if (wanted.value === isIn) wanted.value = undefined;
  });
  const box = h("input", {
    type: "checkbox",
    class: () => (wanted.value === undefined ? "tick" : "tick busy"),
    "aria-label": () => room().name,
    disabled: () => grouping.has(id) && grouping.members.length === 1,
    onchange: () => {
      wanted.value = box.checked;
      send();
    },
  });
  effect(() => {
    box.checked = wanted.value ?? grouping.has(id);
  });
  return box;
}

/** @param {Grouping} grouping */
function groupVolume(grouping) {
  const level = new Signal(0);
  /** @param {number} [wanted] */
  const exchange = async (wanted) => {
    const route = path`/devices/${grouping.speaker() ?? ""}/group/volume`;
    level.value = (await api("POST", route, { level: wanted })).volume ?? 0;
  };
  const read = coalesced(() => exchange().catch(() => {}));
  const levels = derived(() => grouping.members.map(({ id }) => [id, statusOf(id)?.volume]));
  effect(() => levels() && read());
  const { input, shown } = slider({ label: "Group volume", value: () => level.value, set: exchange });
  return h("label", {}, () => `Group volume: ${shown()}`, input);
}
