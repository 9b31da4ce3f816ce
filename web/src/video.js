// Films the part of the canvas that shows the world, with its sound.

import { element } from "./cover.js";
import { download } from "./files.js";
import { tell } from "./host.js";
import { tap } from "./sound.js";

/** H.264 in MP4 comes first, because every phone and messenger plays it. */
const FORMATS = ["video/mp4;codecs=avc1,mp4a.40.2", "video/webm", "video/mp4"];
const LONGEST_SIDE = 1280;
const BITS_PER_SECOND = 8e6;

const world = /** @type {HTMLCanvasElement} */ (element("world"));

/** @type {Promise<ReturnType<typeof start>> | undefined} */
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
  /** @type {Promise<Blob>} */
  const file = new Promise((resolve, reject) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = ({ error }) => reject(error);
  });
  recorder.start();
  return { sheet, pen, sound, recorder, file, ending: mimeType.includes("mp4") ? "mp4" : "webm" };
}

/**
 * @param {number} left
 * @param {number} top
 * @param {number} width
 * @param {number} height
 */
export function film(left, top, width, height) {
  // The picture can be read only after the program has drawn it, and before the browser shows it.
  queueMicrotask(() => {
    video ??= Promise.resolve().then(() => start(width, height));
    video.then(
      ({ sheet, pen }) =>
        pen?.drawImage(world, left, top, width, height, 0, 0, sheet.width, sheet.height),
      // `finishVideo` reports it.
      () => {},
    );
  });
}

/** @param {string} name */
export async function finishVideo(name) {
  const filmed = video;
  video = undefined;
  if (!filmed) return;
  try {
    const { recorder, sound, file, ending } = await filmed;
    recorder.stop();
    sound.end();
    download(`${name}.${ending}`, new Uint8Array(await (await file).arrayBuffer()));
  } catch (error) {
    tell({ kind: "notFilmed", cause: `${error}` });
  }
}
