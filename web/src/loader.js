// Fetches and compiles the program. It is stored gzipped, because a plain file server would not
// compress it.

/** The first byte of a gzip file. That of a WebAssembly module is 0. */
const GZIP_START = 0x1f;

/**
 * Downloads the WebAssembly module, and unpacks it if it arrives gzipped. Some hosts send it with
 * `Content-Encoding: gzip`, so that the browser unpacks it, and some proxies unpack it themselves.
 * No header tells those from a host that has packed it twice, but the first byte does.
 * @param {URL} address
 * @param {{ packed: number, unpacked: number }} sizes In bytes.
 * @param {(share: number) => void} onProgress
 */
export async function downloadProgram(address, sizes, onProgress) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  const reader = response.body.getReader();
  const first = (await reader.read()).value;
  if (!first) throw new Error("the program's file is empty");
  const isPacked = first[0] === GZIP_START;

  let received = first.length;
  const bytes = new ReadableStream({
    start: (output) => output.enqueue(first),
    async pull(output) {
      const { done, value } = await reader.read();
      if (done) return output.close();
      received += value.length;
      onProgress(received / (isPacked ? sizes.packed : sizes.unpacked));
      output.enqueue(value);
    },
  });
  const code = isPacked ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes;
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(code, { headers }));
}
