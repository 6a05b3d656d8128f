// Each question has a worker to itself, so that ending one never holds up another.

import packed from "virtual:engine";
import { XzReadableStream } from "xz-decompress";

import type { Command, Fault, Reply, ReportOf, RequestOf } from "./commands.ts";
import EngineWorker from "./worker.ts?worker&inline";
import type { Delivery, Order } from "./worker.ts";

const BUDGET_BYTES = 512 << 20;
/** WebAssembly never gives memory back, so a worker that holds more than this is not used again. */
const RETIRING_BYTES = 128 << 20;
/** How long the engine has to stop by itself, which lets it say what it knows. */
const GRACE_SECONDS = 2;
const QUICK_MILLISECONDS = 100;

const idle: Worker[] = [];
const compiled = compile();

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const unpacked = new XzReadableStream(new Blob([bytes]).stream());
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** Leaves one in waiting, since a worker takes a while to start. A quick question is answered before that begins. */
function hire(): Worker {
  setTimeout(() => idle.length === 0 && idle.push(new EngineWorker()), QUICK_MILLISECONDS);
  return idle.pop() ?? new EngineWorker();
}

const STOPPED: Fault = { kind: "stopped", message: "stopped" };
const TOO_LONG: Fault = {
  kind: "unanswered",
  message: "the answer is too long for this page",
  cure: "the command line has no such limit",
};

function crash(cause: string): Fault {
  return {
    kind: "crash",
    message: "the engine crashed, and has been started again",
    notes: [cause],
    cure: /stack|recursion/.test(cause) ? "a browser allows less recursion than the command line does" : null,
  };
}

/** Never rejects: whatever goes wrong is a fault. */
export async function ask<C extends Command>(
  command: C,
  request: RequestOf<C>,
  seconds: number,
  signal: AbortSignal,
): Promise<Reply<ReportOf<C>>> {
  let module: WebAssembly.Module;
  try {
    module = await compiled;
  } catch (error) {
    const message = "this browser cannot run the engine";
    return {
      report: null,
      fault: { kind: "crash", message, notes: [String(error)], cure: "it needs WebAssembly with SIMD" },
    };
  }
  if (signal.aborted) return { report: null, fault: STOPPED };

  const worker = hire();
  return new Promise((resolve) => {
    const finish = (reply: Reply<ReportOf<C>>, isFit: boolean): void => {
      clearTimeout(watchdog);
      signal.removeEventListener("abort", stop);
      worker.onmessage = worker.onerror = null;
      if (isFit) idle.push(worker);
      else worker.terminate();
      resolve(reply);
    };
    const fail = (fault: Fault): void => finish({ report: null, fault }, false);
    const stop = (): void => fail(STOPPED);
    const watchdog = setTimeout(
      () => fail({ kind: "time", message: `no answer within ${seconds}s` }),
      1000 * (seconds + GRACE_SECONDS),
    );
    signal.addEventListener("abort", stop);
    worker.onerror = (event) => {
      event.preventDefault();
      fail(crash(event.message || "the worker did not start"));
    };
    worker.onmessage = ({ data: { json, heldBytes } }: MessageEvent<Delivery>) => {
      if (json === undefined) fail(TOO_LONG);
      else finish(JSON.parse(json) as Reply<ReportOf<C>>, heldBytes < RETIRING_BYTES);
    };
    const order: Order = {
      module,
      request: JSON.stringify({ [command]: request }),
      milliseconds: 1000 * seconds,
      bytes: BUDGET_BYTES,
    };
    worker.postMessage(order);
  });
}
