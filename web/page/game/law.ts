import type { Game, Law, Outline } from "../engine/commands.ts";
import { type Job, question } from "../engine/work.ts";

/** Where the values have no law, it falls back on that of the losing positions. */
export function lawJob(game: Game, { form, misere }: Outline, losing: boolean): Job<Law> {
  if (losing || misere) return question("law", { game, losing: true });
  return {
    key: JSON.stringify(game),
    async run(ask, show) {
      // The values of tuples seldom have one, and it takes long to give up.
      const early = form === "heap" ? null : await ask("law", { game, losing: true });
      if (early?.report) show(early.report);
      const values = await ask("law", { game, losing: false });
      if (!values.fault || values.fault.kind === "input") return values;
      const { report } = early ?? (await ask("law", { game, losing: true }));
      return report
        ? { report, fault: { ...values.fault, message: `for the values, ${values.fault.message}` } }
        : values;
    },
  };
}
