// Films the part of the canvas that shows the world, with its sound.

import { element } from "./cover.js";
import { download } from "./files.js";
import { tap } from "./sound.js";

/** H.264 in MP4 comes first, because every phone and messenger plays it. */
const FORMATS = ["video/mp4;codecs=avc1,mp4a.40.2", "video/webm", "video/mp4"];
const LONGEST_SIDE = 1280;
const BITS_PER_SECOND = 8e6;

const world = /** @type {HTMLCanvasElement} */ (element("world"));

/** @type {ReturnType<typeof start> | undefined} */
let video;

function format() {
  return FORMATS.find((type) => window.MediaRecorder?.isTypeSupported(type));
}

export function canFilm() {
  return format() !== undefined;
}

/**
 * @param {number} width
 * @param {number} height
 */
function start(width, height) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  // An encoder wants sides of an even length.
  const even = (/** @type {number} */ side) => Math.max(2, 2 * Math.round((side * scale) / 2));
  const sheet = document.createElement("canvas");
  Object.assign(sheet, { width: even(width), height: even(height) });
  const pen = sheet.getContext("2d", { alpha: false });
  const sound = tap();
  const stream = new MediaStream([...sheet.captureStream().getVideoTracks(), ...sound.tracks]);
  const mimeType = format() ?? "";
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  recorder.start();
  return { sheet, pen, sound, recorder, ending: mimeType.includes("mp4") ? "mp4" : "webm" };
}

/**
 * @param {number} left
 * @param {number} top
 * @param {number} width
 * @param {number} height
 */
export function film(left, top, width, height) {
  video ??= start(width, height);
  const { sheet, pen } = video;
  // The picture can be read only after the program has drawn it, and before the browser shows it.
  queueMicrotask(() => {
    pen?.drawImage(world, left, top, width, height, 0, 0, sheet.width, sheet.height);
  });
}

/** @param {string} name */
export function finishVideo(name) {
  if (!video) return;
  const { recorder, sound, ending } = video;
  video = undefined;
  recorder.ondataavailable = async ({ data }) => {
    sound.end();
    download(`${name}.${ending}`, new Uint8Array(await data.arrayBuffer()));
  };
  recorder.stop();
}
