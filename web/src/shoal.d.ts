// The module that wasm-bindgen writes from `src/page/script.rs`.

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function summary(): string;
export function fragment(): string;
export function saved(): Uint8Array<ArrayBuffer>;
export function hasUnwrittenWork(): boolean;
export function keep(): void;
export function wake(): void;
