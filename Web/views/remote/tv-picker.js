// The name of the TV that the remote points at, which opens a list of the others.

import { h } from "../../lib/dom.js";
import { devicesAs } from "../../state/devices.js";
import { chooseTV, currentTV, showing } from "../../state/remotes.js";
import { icon } from "../../ui/icons.js";
import { menu } from "../../ui/sheet.js";

export function tvPicker() {
  const onclick = () =>
    menu(
      "Choose a TV",
      devicesAs("remote").map(({ id, name }) => ({
        label: name,
        detail: showing(id),
        icon: "tv",
        isChosen: id === currentTV()?.id,
        run: () => chooseTV(id),
      })),
    );
  const name = h("span.title", {}, () => currentTV()?.name);
  return h("button.picker", { "aria-haspopup": "dialog", onclick }, name, icon("down"));
}
