// Finding, adding, pairing, renaming and forgetting devices.

import { api, path } from "../../lib/api.js";
import { each, h, show, when } from "../../lib/dom.js";
import { counted, day, dotted } from "../../lib/format.js";
import { deviceIcon, devices, devicesAreKnown, searchForDevices } from "../../state/devices.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { emptyState, row, section } from "../../ui/parts.js";
import { ask, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";

/** @import { Device } from "../../state/devices.js" */
/** @import { IconName } from "../../ui/icons.js" */

function findingButtons() {
  const search = async () => {
    /** @type {Device[]} */
    const online = (await searchForDevices()).filter((/** @type {Device} */ device) => device.online);
    const hint = "If one is missing, `hearthcast doctor` on the hub's machine says why.";
    toast(`${counted(online.length, "device")} answered`, { hint });
  };
  const add = () =>
    ask({
      title: "Add a device",
      note: "For a device that searching does not find. A Roku shows its address in Settings, Network, About.",
      fields: [{ label: "Address or description URL", placeholder: "192.168.1.20", isAddress: true }],
      verb: "Add",
      run: (address) => api("POST", "/devices", { address }),
    });
  return [button("Search again", search, { icon: "search" }), button("Add by address", add, { icon: "add" })];
}

/**
 * The empty state of a page that needs a device.
 * @param {IconName} name
 * @param {string} title
 * @param {string} advice
 */
export function nothingFound(name, title, advice) {
  return when(devicesAreKnown, () => emptyState(name, title, advice, ...findingButtons()));
}

/** @param {Device} device */
function manage({ id, name, isDefault, features }) {
  const rename = () =>
    ask({
      title: `Rename ${name}`,
      fields: [{ label: "Name", value: name }],
      verb: "Rename",
      run: (newName) => api("PUT", path`/devices/${id}/name`, { name: newName }),
    });
  const givePassword = () =>
    ask({
      title: `Password for ${name}`,
      note: "For a speaker that asks for one. It is set in the speaker's own app.",
      fields: [{ label: "Password", isLiteral: true }],
      verb: "Save",
      run: (password) => api("PUT", path`/devices/${id}/password`, { password }),
    });
  const forget = () =>
    ask({
      title: `Forget ${name}?`,
      note: "Its name is lost. If it is still on the network, it will be found again.",
      verb: "Forget",
      run: () => api("DELETE", path`/devices/${id}`),
    });
  return menu(name, [
    { label: "Rename", icon: "edit", run: rename },
    !isDefault && { label: "Make it the default", icon: "star", run: () => api("POST", path`/devices/${id}/default`) },
    features.includes("password") && { label: "Give its password", icon: "key", run: givePassword },
    { label: "Forget", icon: "trash", run: forget },
  ]);
}

function pairByToken() {
  return ask({
    title: "Pair a Sendspin speaker",
    note: "For one that plays only once it is paired. Its token is on its label or its settings page.",
    fields: [{ label: "Token", placeholder: "SP:0…", isCode: true }],
    verb: "Pair",
    run: async (token) => toast(`Paired with ${(await api("POST", "/device-pairings", { token })).name}`),
  });
}

export function deviceSettings() {
  const list = each(h("div.card"), devices, (device) => {
    const detail = () => {
      const { online, lastSeen, simulated, model, address, problem } = device();
      return dotted(problem, !online && `Away since ${day(lastSeen)}`, simulated && "Simulated", address, model);
    };
    return row({
      lead: h(
        "span.badge",
        { "data-on": () => device().online },
        show(() => deviceIcon(device()), icon),
      ),
      title: () => device().name,
      detail,
      trail: [h("span.tag", { hidden: () => !device().isDefault }, "Default"), icon("more")],
      action: () => manage(device()),
    });
  });
  const pair = button("Pair a speaker", pairByToken, { icon: "key" });
  return section("Devices", list, h("div.actions", {}, findingButtons(), pair));
}
