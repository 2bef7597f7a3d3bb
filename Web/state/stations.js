// The saved radio stations.

import { Live } from "../lib/live.js";

/** @typedef {{id: number, name: string, url: string, artwork?: string}} Station */

/** @type {Live<Station[]>} */
export const stations = new Live("/stations", ["stations"]);
