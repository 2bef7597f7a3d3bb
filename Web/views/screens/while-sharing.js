// What every page does while this one shares: it shows the requests to watch, and tells when the sharing breaks off.

import { each, h, listenTo } from "../../lib/dom.js";
import { dotted } from "../../lib/format.js";
import { route } from "../../lib/router.js";
import { derived, effect, onCleanup, untracked } from "../../lib/signals.js";
import { share, sharingProblem } from "../../state/sharing.js";
import { button } from "../../ui/controls.js";
import { caption } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";

/** @import { Share, Viewer } from "../../state/sharing.js" */

const CALL = "Someone asks to watch · ";

/**
 * @param {Share} own
 * @param {Viewer} viewer
 */
function request(own, viewer) {
  const { name, address, code, transport } = viewer;
  return h(
    "div.request",
    { role: "group", "aria-label": name },
    caption(`${name} asks to watch`, dotted(address, transport !== "webrtc" && "not encrypted", "they see this code")),
    h("span.code", {}, code),
    h(
      "div.actions",
      {},
      button("Refuse", () => own.decide(viewer, false)),
      button("Allow", () => own.decide(viewer, true), { primary: true }),
    ),
  );
}

/** @param {Share} own */
function showRequests(own) {
  const waiting = () => own.viewers.filter(({ state }) => state === "waiting");
  const isAsked = derived(() => waiting().length > 0);
  const list = each(h("div", { role: "alert" }), waiting, (viewer) => request(own, viewer()));
  const panel = h("section.requests", { "aria-label": "Requests to watch", hidden: () => !isAsked() }, list);
  // An open sheet covers everything that is not inside it.
  const keepOnTop = () => {
    const top = document.querySelector("dialog[open]") ?? document.body;
    if (panel.parentNode !== top) top.append(panel);
  };
  const sheets = new MutationObserver(keepOnTop);
  sheets.observe(document.body, { childList: true });
  keepOnTop();
  onCleanup(() => {
    sheets.disconnect();
    panel.remove();
  });

  // The tab's title is all that shows from another tab. Each page sets its own, before this runs.
  effect(() => {
    if (!isAsked() || !route.value) return;
    const retitle = (/** @type {string} */ prefix) =>
      queueMicrotask(() => {
        document.title = prefix + document.title.replace(CALL, "");
      });
    retitle(CALL);
    onCleanup(() => retitle(""));
  });
}

/** A link out of the app would end the sharing, so it opens beside it. */
function keepThePage() {
  listenTo(document, "click", (event) => {
    const { href } = event.target.closest?.("a[href^='/']") ?? {};
    if (!href) return;
    event.preventDefault();
    open(href, "_blank", "noopener");
  });
}

/** A phone that locks itself stops its camera. */
function stayAwake() {
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let lock;
  const hold = () => {
    if (!document.hidden) lock = navigator.wakeLock?.request("screen").catch(() => undefined);
  };
  hold();
  listenTo(document, "visibilitychange", hold);
  onCleanup(async () => (await lock)?.release());
}

effect(() => {
  const own = share.value;
  if (!own) return;
  untracked(() => showRequests(own));
  keepThePage();
  if (own.source === "camera") stayAwake();
});

effect(() => {
  const problem = sharingProblem.value;
  const isTold = untracked(() => route.value.page === "screens" && !route.value.query.id);
  if (problem && !isTold) toast(problem, { isError: true });
});
