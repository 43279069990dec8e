// Attesting the repair of a gate. Whether a genuine artifact is also the right one is for the table to say.
import { notary } from '../../../adapters/artifacts/index.ts';
import { layoutOf } from '../../../adapters/config/index.ts';
import type { Handler } from '../../../core/engine/index.ts';
import { claims as claimsSchema, type Claims } from '../../../core/work/gate/repair.ts';
import type { WorkInput } from '../../../core/work/index.ts';
import type { Edges } from '../hub.ts';
import { swapKeys } from '../seats/keys.ts';

interface ArtifactHandlers {
  readonly sign: Handler<{ ticket: number; claims: Claims }, WorkInput>;
  readonly authenticate: Handler<{ ticket: number; artifact: string }, WorkInput>;
}

const refuse = ({ ticket }: { ticket: number }, { message }: { message: string }): WorkInput => ({
  type: 'artifact-refused',
  ticket,
  detail: message,
});

export function artifactHandlers({ settings, seats }: Edges): ArtifactHandlers {
  const folder = layoutOf(settings.current().home).keys;
  const keys = notary(folder);
  return {
    sign: {
      async run({ ticket, claims }) {
        const artifact = await keys.sign(claims);
        if (seats) await swapKeys(seats, folder);
        return { type: 'signed', ticket, artifact };
      },
      giveUp: refuse,
    },
    authenticate: {
      async run({ ticket, artifact }) {
        if (seats) await swapKeys(seats, folder);
        const claims = claimsSchema.safeParse(await keys.open(artifact)).data;
        if (claims) return { type: 'artifact-verified', ticket, claims };
        return refuse({ ticket }, { message: 'Its artifact was not signed by this Pawl, or has been altered.' });
      },
      giveUp: refuse,
    },
  };
}
