// What is surveyed: a running site with something of everything, in two sizes.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Item } from '../../../core/item/index.ts';
import type { DeskView } from '../../collector/panels.ts';
import { monitors, postEntries, SECRET } from '../journal.ts';
import { eventually } from '../processes.ts';
import { makeRepository } from '../repository.ts';
import type { Scratch } from '../scratch.ts';
import { fill, newSite, serve, type Serving, type Site } from '../site.ts';

export const small = { items: 1_000, signals: 100, files: 200, changed: 2, logBytes: 20_000, events: 10 };
export const large = { items: 100_000, signals: 1_900, files: 20_000, changed: 2_000, logBytes: 2e8, events: 5_000 };
type Size = typeof small;

export interface Estate extends Site, Serving {
  readonly size: Size;
  readonly repo: string;
  readonly scratch: Scratch;
  /** An approved item, with the long log, the wide change and the long history. */
  readonly subject: Item;
  /** Each call gives a number, or the id of a signal, that no earlier one gave. */
  next(this: void): number;
  signal(this: void): string;
}

/** A builder that has no script asks a question, so that nothing more is launched. */
const agent = ({ changed, logBytes }: Size): string => `
  case $PAWL_ROLE:$(cat) in
    reviewer:*) echo '{"verdict": "approved", "commit": "'$PAWL_COMMIT'", "findings": []}' ;;
    researcher:*) echo '{"report": "Nothing."}' ;;
    *'The subject'*)
      yes 'Reading part7/1207.txt, which holds nothing about the total.' | head -c ${logBytes}; echo
      git ls-files | head -n ${changed} | xargs sh -c 'for file; do echo Mended. >> "$file"; done' sh
      echo '{"outcome": "changed", "summary": "Mended."}' ;;
    *Vouchers*) echo Mended. > vouchers.txt; echo '{"outcome": "changed", "summary": "Mended."}' ;;
    *) echo '{"outcome": "needs-input", "summary": "Which order?"}' ;;
  esac`;

const more = {
  monitors: { ...monitors, smoke: { kind: 'probe', argv: ['true'], every: '24h' } },
  gates: { unit: { argv: ['true'] } },
  fixesPerDay: 100,
};

export const filing = (title = 'Totals are wrong'): object => ({ requestId: randomUUID(), title });

/** Resolves once no attempt runs or waits, so that none slows the next reading. */
export const settled = ({ api }: Serving): Promise<unknown> =>
  eventually(async () => {
    const { slots, line } = await api.get<DeskView>('/desk');
    return slots.holders.length + line.length === 0;
  });

async function makeSubject({ api }: Serving, { events }: Size): Promise<Item> {
  const { id } = (await api.post<{ incident: Item }>('/incidents', { ...filing('The subject'), type: 'bug' })).incident;
  await eventually(async () => (await api.get<Item>(`/items/${id}`)).reviewedCommit);
  for (let n = 0; n < events; n++) await api.post(`/items/${id}/actions/${n % 2 ? 'reactivate' : 'archive'}`);
  return api.get<Item>(`/items/${id}`);
}

export async function openEstate(scratch: Scratch, size: Size): Promise<Estate> {
  const repo = scratch.folder();
  const site = newSite(scratch, { repo, agent: ['sh', '-c', agent(size)], more });
  writeFileSync(join(dirname(site.config), 'secret'), SECRET);
  await Promise.all([makeRepository(repo, size.files), fill(site, size.items)]);

  const first = await serve(scratch, site);
  const subject = await makeSubject(first, size);
  await postEntries(first.url, 0, size.signals, size.signals);
  const signals = (await first.api.get<{ items: Item[] }>('/items?kind=signal')).items.map(({ id }) => id);
  await first.stop();

  let taken = 0;
  const [next, signal] = [(): number => ++taken, (): string => signals.pop()!];
  return { ...site, ...(await serve(scratch, site)), size, repo, scratch, subject, next, signal };
}
