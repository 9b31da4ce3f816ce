// Plays the samples that the program makes, one short buffer after another.

/** The same as `SAMPLE_RATE` in `src/sound/mod.rs`. */
const SAMPLE_RATE = 44_100;
/** The queue is kept this many seconds long: the least after quick frames, and the most after slow ones. */
const [LEAST_LEAD, MOST_LEAD] = [0.09, 0.6];

/** @type {{ context: AudioContext, source: GainNode, volume: GainNode } | undefined} */
let output;
/** When the queue runs out, by the audio clock. */
let queuedUntil = 0;
let lastAskedAt = 0;
/** The longest of the recent frames, in seconds. */
let slowFrame = 0;

// A browser lets a page sound only after the visitor has touched it.
for (const type of ["pointerdown", "pointerup", "keydown"]) {
  window.addEventListener(type, open, { capture: true });
}

function open() {
  if (!output && "AudioContext" in window) {
    const context = new AudioContext({ sampleRate: SAMPLE_RATE });
    const [source, volume] = [new GainNode(context), new GainNode(context, { gain: 0 })];
    source.connect(volume).connect(context.destination);
    output = { context, source, volume };
  }
  if (output?.context.state !== "running") output?.context.resume().catch(console.warn);
}

export function samplesWanted() {
  if (output?.context.state !== "running") return 0;
  const now = output.context.currentTime;
  // A longer gap is a pause in the sound, and no frame.
  const frame = now - lastAskedAt < MOST_LEAD ? now - lastAskedAt : 0;
  slowFrame = Math.max(Math.min(frame, MOST_LEAD / 2), slowFrame * 0.98);
  lastAskedAt = now;
  const lead = Math.max(LEAST_LEAD, 2 * slowFrame);
  // Buffers join without a click only if each starts exactly on a sample.
  if (queuedUntil < now) queuedUntil = Math.ceil((now + 0.02) * SAMPLE_RATE) / SAMPLE_RATE;
  return Math.max(0, Math.floor((now + lead - queuedUntil) * SAMPLE_RATE));
}

/** @param {Float32Array} samples Left and right in turn. */
export function play(samples) {
  if (!output || samples.length === 0) return;
  const length = samples.length / 2;
  const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate: SAMPLE_RATE });
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let nth = 0; nth < length; nth++) channel[nth] = samples[2 * nth + side] ?? 0;
  }
  const node = new AudioBufferSourceNode(output.context, { buffer });
  node.connect(output.source);
  node.start(queuedUntil);
  queuedUntil += length / SAMPLE_RATE;
}

/** @param {number} volume From 0 to 1. */
export function setVolume(volume) {
  if (!output || Math.abs(output.volume.gain.value - volume) < 1e-4) return;
  output.volume.gain.setTargetAtTime(volume, output.context.currentTime, 0.02);
}

/** The sound at its full volume as the tracks of a stream, and a function that ends them. */
export function tap() {
  if (output?.context.state !== "running") return { tracks: [], end() {} };
  const { context, source } = output;
  const destination = source.connect(context.createMediaStreamDestination());
  const { stream } = /** @type {MediaStreamAudioDestinationNode} */ (destination);
  return { tracks: stream.getAudioTracks(), end: () => source.disconnect(destination) };
}
