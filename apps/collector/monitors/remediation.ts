// Runs one of the owner's remediation commands, at most once for each decision.
import { ask } from '../../../adapters/probe/ask.ts';
import { scrub } from '../../../adapters/monitors/index.ts';
import type { Handler } from '../../../core/engine/index.ts';
import { question } from '../../../core/trust/index.ts';
import type { Edges } from '../hub.ts';
import { surroundings } from '../releases/production.ts';
import { readDesk } from '../tables/desk.ts';

interface Order {
  readonly question: string;
  readonly incident: string;
  readonly remedy: string;
}

type Remedied = { type: 'remedied'; ok: boolean; detail: string };

const remedied = (ok: boolean, detail: string): Remedied => ({ type: 'remedied', ok, detail: detail.slice(0, 2_000) });

export const remediation = ({ settings, running }: Edges): Handler<Order, Remedied> => ({
  async run({ question: id, incident, remedy }, { signal }) {
    const hub = await running();
    const config = settings.fresh();
    const command = config.remediations.find((configured) => configured.id === remedy);
    if (!command) return remedied(false, 'It is no longer in the config, and was not run.');
    const { lastVerified } = (await readDesk(hub)).snapshot.context;
    const env = { ...command.env, PAWL_ITEM: incident, PAWL_COMMIT: lastVerified ?? '' };
    const around = { ...surroundings(config, { ...command, env }, signal), timeoutMs: command.timeout };

    const claim = await hub.engine.send(question, id, { type: 'remedy-claimed' }, { actor: 'system' });
    if (!claim.ok)
      return remedied(false, 'The collector stopped while it ran, so its ending is unknown. It was not run again.');
    const { failure, stderr } = await ask(command.argv, around);
    return remedied(failure === null, failure === null ? '' : `It ${failure}. ${scrub(around.redact(stderr))}`.trim());
  },
  giveUp: (_, { message }) => remedied(false, message),
});
