import { initSync, run } from "../../pkg/engine.js";

export interface Order {
  module: WebAssembly.Module;
  request: string;
  milliseconds: number;
  bytes: number;
}

export interface Delivery {
  /** Missing if it would be too long. */
  json?: string;
  heldBytes: number;
}

// A crash is an uncaught error, of which the page hears.
onmessage = ({ data: { module, request, milliseconds, bytes } }: MessageEvent<Order>) => {
  const { memory } = initSync({ module });
  const json = run(request, milliseconds, bytes);
  postMessage({ json, heldBytes: memory.buffer.byteLength } satisfies Delivery);
};
