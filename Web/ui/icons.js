// Line drawings on a grid of 24. Those in `SOLID` are filled too.

/**
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
const box = (x, y, width, height, r = 2.5) => {
  const [across, down, arc] = [width - 2 * r, height - 2 * r, `a${r} ${r} 0 0 1`];
  return `M${x + r} ${y}h${across}${arc} ${r} ${r}v${down}${arc} ${-r} ${r}h${-across}${arc} ${-r} ${-r}v${-down}${arc} ${r} ${-r}z`;
};

const CONE = "M4 9.5h3L11.5 5.5v13L7 14.5H4z";
const STAR = "m12 4 2.4 5.2 5.6.7-4.1 3.9 1 5.6-4.9-2.7-4.9 2.7 1-5.6L4 9.9l5.6-.7z";
const ZERO = box(12.6, 9.8, 3, 5.4, 1.5);
const LOOP = "M4 12v-1a4 4 0 0 1 4-4h12m-3-3 3 3-3 3M20 12v1a4 4 0 0 1-4 4H4m3-3-3 3 3 3";

const SOLID = {
  play: "M8 5.5v13L19 12z",
  pause: "M7 5.5h2.5v13H7zM14.5 5.5H17v13h-2.5z",
  playPause: "M4 7v10l8-5zM16 7v10M20 7v10",
  stop: box(6.5, 6.5, 11, 11, 1.5),
  next: "M6 6.5v11l9-5.5zM18 6v12",
  previous: "M18 6.5v11L9 12zM6 6v12",
  forward: "M4.5 7.5v9l7-4.5zM13.5 7.5v9l7-4.5z",
  rewind: "M19.5 7.5v9l-7-4.5zM10.5 7.5v9l-7-4.5z",
  starred: STAR,
  more: circle(5.5, 12, 0.8) + circle(12, 12, 0.8) + circle(18.5, 12, 0.8),
};

const LINES = {
  home: "M4 10.5 12 4l8 6.5V19a1 1 0 0 1-1 1h-4.5v-4a2.5 2.5 0 0 0-5 0v4H5a1 1 0 0 1-1-1z",
  remote: `${box(7, 2.5, 10, 19, 3.5)}${circle(12, 8.5, 2)}M12 14.5h0M12 17.5h0`,
  library: `${box(4, 4, 6.5, 6.5, 1.5)}${box(13.5, 4, 6.5, 6.5, 1.5)}${box(4, 13.5, 6.5, 6.5, 1.5)}${circle(16.75, 16.75, 3.25)}`,
  radio: `${box(3, 8, 18, 12)}${circle(15.5, 14, 2.5)}M6.5 12.5h3M6.5 15.5h3M6 8l11-4.5`,
  screen: `${box(3, 4.5, 18, 12)}M9 20h6M12 16.5V20`,
  settings: `M4 7h9M18 7h2M4 17h2M11 17h9${circle(15.5, 7, 2.5)}${circle(8.5, 17, 2.5)}`,
  queue: "M4 6.5h16M4 12h9M4 17.5h9M17 12.5v6l4-3z",
  speaker: `${box(5.5, 3, 13, 18, 3)}${circle(12, 14.5, 3)}M12 7.5h0`,
  tv: `${box(2.5, 5, 19, 12.5)}M7.5 20.5h9`,
  phone: `${box(6.5, 2.5, 11, 19, 3)}M11 18h2`,
  audio: `M9.5 17V6.5l10-2V15${circle(7, 17, 2.5)}${circle(17, 15, 2.5)}`,
  album: circle(12, 12, 8.5) + circle(12, 12, 2),
  artist: `${circle(12, 8.5, 3.5)}M5 20c.5-3.5 3.5-5 7-5s6.5 1.5 7 5`,
  video: `${box(3, 5, 18, 14)}M10.5 9.5v5l4-2.5z`,
  subtitles: `${box(3, 5.5, 18, 13)}M7 11.5h2M12 11.5h5M7 15h6M16 15h1`,
  image: `${box(3, 4.5, 18, 15)}M3.5 17l5-5 4 4 2.5-2.5 5 5${circle(15.5, 9, 1.2)}`,
  folder: "M3.5 7a2 2 0 0 1 2-2h3.7l2 2.5h7.3a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2h-13a2 2 0 0 1-2-2z",
  playlist: `M4 6.5h10M4 11h10M4 15.5h5M18 17V6.5l3 1${circle(15.5, 17, 2.5)}`,
  up: "m6 15 6-6 6 6",
  down: "m6 9 6 6 6-6",
  left: "m15 6-6 6 6 6",
  right: "m9 6 6 6-6 6",
  back: "M19 12H5m6-6-6 6 6 6",
  replay: "M5 12.5a7.2 7.2 0 1 0 2.3-5.3L5 9.5M5 5v4.5h4.5",
  options: "M12 5v14M6 8.5l12 7M18 8.5l-12 7",
  power: "M12 3.5V12M7 6.5a7.5 7.5 0 1 0 10 0",
  volume: `${CONE}M15 9.5a3.5 3.5 0 0 1 0 5M17.5 6.5a7.5 7.5 0 0 1 0 11`,
  quieter: `${CONE}M15.5 12h5`,
  louder: `${CONE}M15.5 12h5M18 9.5v5`,
  muted: `${CONE}M16 9.8l4.4 4.4m0-4.4L16 14.2`,
  keyboard: `${box(2.5, 6, 19, 12)}M6.5 10h0M10.2 10h0M13.8 10h0M17.5 10h0M8 14.3h8`,
  headphones: `M4 16v-4a8 8 0 0 1 16 0v4${box(4, 13.5, 4, 6.5, 1.8)}${box(16, 13.5, 4, 6.5, 1.8)}`,
  erase: "M9 5.5h10a1.5 1.5 0 0 1 1.5 1.5v10a1.5 1.5 0 0 1-1.5 1.5H9L3 12zM12 9.5l5 5m0-5-5 5",
  shuffle:
    "M3.5 7h2c5 0 5 10 10 10H20m-2.5-3 3 3-3 3M3.5 17h2c1.5 0 2.5-1 3.2-2M20 7h-4.5c-1.5 0-2.5 1-3.2 2m5.2-5 3 3-3 3",
  repeat: LOOP,
  repeatOne: `${LOOP}M11.2 11l1-.7v3.5`,
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  check: "m5 12.5 4.5 4.5L19 7.5",
  grip: "M6 9.5h12M6 14.5h12",
  trash: "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7",
  edit: "M4.5 19.5l1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  star: STAR,
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  move: "M10 12h11m-4-4 4 4-4 4M12 7V6a2 2 0 0 0-2-2H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4a2 2 0 0 0 2-2v-1",
  group: circle(9, 12, 5.5) + circle(15, 12, 5.5),
  input:
    "M3 12h11m-4-4 4 4-4 4M6 7.5A2.5 2.5 0 0 1 8.5 5h10A2.5 2.5 0 0 1 21 7.5v9a2.5 2.5 0 0 1-2.5 2.5h-10A2.5 2.5 0 0 1 6 16.5",
  back10: `M3.5 12.5A8.5 8.5 0 1 0 6 6.5L3.5 9M3.5 5.5V9H6.8M8.7 10.8l1.3-1v5.4${ZERO}`,
  forward30: `M20.5 12.5A8.5 8.5 0 1 1 18 6.5L20.5 9M20.5 5.5V9H17.2M8.2 9.8h2.4l-1.4 2.1a1.7 1.7 0 1 1-1.1 3${ZERO}`,
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-3",
  moon: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10z",
  alarm: `${circle(12, 13, 7.5)}M12 9v4l2.5 2M3.5 6.5l3-3M20.5 6.5l-3-3`,
  chapters: "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h0M4.5 12h0M4.5 17.5h0",
  sort: "M8 5v14m-3.5-3.5L8 19l3.5-3.5M16 19V5m-3.5 3.5L16 5l3.5 3.5",
  letters: "M2.5 16.5 6 7.5l3.5 9M3.7 13.8h4.6M11.3 12.5h1.4M15.5 7.5h6l-6 9h6",
  eye: `M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5C19 16.5 16 18.5 12 18.5s-7-2-9.5-6.5z${circle(12, 12, 2.8)}`,
  key: `${circle(8, 15.5, 4)}M11 12.5 19.5 4M16.5 7l3 3`,
  copy: `${box(9, 9, 11, 11)}M5.5 15A1.5 1.5 0 0 1 4 13.5V6a2 2 0 0 1 2-2h7.5A1.5 1.5 0 0 1 15 5.5`,
  bolt: "M13 3 5.5 13.5h6L11 21l7.5-10.5h-6z",
  lock: `${box(5, 10.5, 14, 10)}M8 10.5V8a4 4 0 0 1 8 0v2.5M12 14.5v2`,
  alert: `${circle(12, 12, 8.5)}M12 7.5v5M12 16h0`,
};

/** @typedef {keyof typeof SOLID | keyof typeof LINES} IconName */

/**
 * An icon is decoration: its button or row carries the label.
 * @param {IconName} name
 */
export function icon(name) {
  const make = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", name in SOLID ? "icon solid" : "icon");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", DRAWINGS[name]);
  svg.append(path);
  return svg;
}

const DRAWINGS = { ...SOLID, ...LINES };
