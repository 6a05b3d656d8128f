// Ties the engine's work to a component: it starts when the question changes, and ends when it changes again.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Command, Game, Reply, ReportOf, RequestOf } from "./commands.ts";
import { ask } from "./pool.ts";

/** The time allowed at first, and each time that the user grants more. */
const SECONDS = [10, 60, 600] as const;
/** A lull in typing, in milliseconds. Long work waits for one, since a browser may take a while to end a busy worker. */
export const LULL = 250;

type Ask = <C extends Command>(command: C, request: RequestOf<C>, seconds?: number) => Promise<Reply<ReportOf<C>>>;

export interface Job<Report> {
  /** Jobs of one key have one answer. */
  key: string;
  /** It may `show` part of the answer early. */
  run: (ask: Ask, show: (report: Report) => void) => Promise<Reply<Report>>;
}

/** `report` and `fault` always belong to the present job. */
export interface Work<Report> extends Reply<Report> {
  isBusy: boolean;
  /** The last report of any job, to hold the layout until the next. */
  latest: Report | null;
  /** The seconds that `retry` allows. */
  nextSeconds: number;
  retry: () => void;
  /** Asks again, and accepts a conjecture. */
  guess: () => void;
}

export function question<C extends Command>(command: C, request: RequestOf<C>): Job<ReportOf<C>> {
  return { key: JSON.stringify([command, request]), run: (ask) => ask(command, request) };
}

const running = new Set<AbortController>();

export function stopAll(): void {
  running.forEach((controller) => controller.abort());
}

/** The same request, for which a conjecture will do. */
function guessing<Request extends object>(request: Request): Request {
  const { game } = request as { game?: Game };
  return game ? { ...request, game: { ...game, guess: true } } : { ...request, guess: true };
}

/** Once the user has asked for a guess, that holds for as long as the `topic` stays the same. */
export function useWork<Report>(job: Job<Report> | null, pause = 0, topic = job?.key): Work<Report> {
  const [guessedTopic, setGuessedTopic] = useState<string>();
  const isGuessing = topic !== undefined && topic === guessedTopic;
  const [retried, setRetried] = useState({ key: "", count: 0, seconds: 0 });
  const { count, seconds } = retried.key === job?.key ? retried : { count: 0, seconds: SECONDS[0] };
  const key = job && `${count} ${isGuessing} ${job.key}`;
  const [held, setHeld] = useState<Reply<Report> & { key: string | null; isBusy: boolean; latest: Report | null }>({
    key: null,
    report: null,
    fault: null,
    isBusy: false,
    latest: null,
  });
  const wasCutShort = useRef(false);

  useLayoutEffect(() => {
    if (!job) return;
    const controller = new AbortController();
    let isWanted = true;
    const hold = (reply: Reply<Report>, isBusy: boolean): void => {
      if (isWanted) setHeld(({ latest }) => ({ ...reply, key, isBusy, latest: reply.report ?? latest }));
    };
    const start = async (): Promise<void> => {
      const delay = wasCutShort.current ? LULL : pause;
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      const reply = await job.run(
        (command, request, limit = seconds) =>
          ask(command, isGuessing ? guessing(request) : request, limit, controller.signal),
        (report) => hold({ report, fault: null }, true),
      );
      running.delete(controller);
      hold(reply, false);
    };
    running.add(controller);
    void start();
    return () => {
      isWanted = false;
      wasCutShort.current = running.delete(controller);
      controller.abort();
    };
    // eslint-disable-next-line hooks/exhaustive-deps -- the key stands for the rest
  }, [key]);

  const now = held.key === key ? held : { report: null, fault: null, isBusy: job !== null };
  const nextSeconds = (now.fault?.kind === "time" && SECONDS.find((more) => more > seconds)) || seconds;
  const retry = (): void => setRetried({ key: job?.key ?? "", count: count + 1, seconds: nextSeconds });
  const guess = (): void => setGuessedTopic(topic);
  return { report: now.report, fault: now.fault, isBusy: now.isBusy, latest: held.latest, nextSeconds, retry, guess };
}
