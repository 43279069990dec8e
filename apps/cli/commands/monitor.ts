import type { Command } from 'commander';
import type { Item } from '../../../core/item/index.ts';
import type { Finding } from '../../../core/signal/index.ts';
import { frameUntrusted } from '../../../core/untrusted.ts';
import type { MonitorView } from '../../collector/monitors/panel.ts';
import { badUsage } from '../failure.ts';
import { examples } from '../help.ts';
import { actionLines, bullets, section, standing } from '../render.ts';
import { actOn, findItem, withCollector, type Session } from '../session.ts';
import { signalPage } from '../signals.ts';
import { columns, indent, note, oneLine, paint, print, printJson, report } from '../terminal.ts';

const findSignal = ({ api }: Session, name: string): Promise<Item> =>
  api.get<Item>(`/signals/${encodeURIComponent(name)}`);

const run =
  <Args extends unknown[]>(work: (session: Session, ...args: Args) => Promise<void>) =>
  (...args: unknown[]): Promise<void> =>
    withCollector(args.at(-1) as Command, (session) => work(session, ...(args as Args)));

export function define(command: Command): void {
  command.addHelpText(
    'after',
    examples(
      'pawl monitor triage',
      'pawl monitor ignore prom.c6eadffa33fcdf37 --reason "A load test"',
      'pawl monitor incident sentry.4711 sentry.4712 --title "Checkout fails on an empty cart"',
      'pawl monitor try smoke',
    ),
  );
  command.command('triage').description("list what is new since the supervisor's last triage").action(run(triage));
  command
    .command('show')
    .description('show a signal, or every monitor and the findings')
    .argument('[fingerprint]')
    .action(run(show));
  command
    .command('ignore')
    .description('leave signals out of triage')
    .argument('<fingerprint...>')
    .requiredOption('--reason <text>', "why; it shows on the monitor's panel")
    .action(
      run((session, names: string[], { reason }: { reason: string }) => actOnAll(session, names, 'ignore', { reason })),
    );
  command
    .command('unignore')
    .description('stop ignoring signals')
    .argument('<fingerprint...>')
    .action(run((session, names: string[]) => actOnAll(session, names, 'unignore', {})));
  command
    .command('incident')
    .description('open an incident for signals, or add them to one')
    .argument('<fingerprint...>')
    .option('--title <text>', 'open one with this title')
    .option('--description <text>', 'what you know of it')
    .option('--add <id>', 'add them to this open incident')
    .action(run(incident));
  command
    .command('try')
    .description('run a probe once and show what it would raise; nothing is stored')
    .argument('<monitor>')
    .argument('[argv...]', 'after --, a command to run in its place')
    .action(async (name: string, argv: string[], _: unknown, self: Command) =>
      (await import('../trial.ts')).tryProbe(self, name, argv),
    );
}

/** Signals are marked only once they are printed, so a lost answer loses none. */
async function triage(session: Session): Promise<void> {
  const found = await session.api.get<{ signals: Item[]; more: number }>('/triage');
  if (session.json) printJson(found);
  else if (found.signals.length > 0) print(found.signals.map(signalPage).join('\n\n'));
  if (found.more > 0) note(`${found.more} less severe ones did not fit.`);
  await session.api.post('/triage', { seen: found.signals.map(({ id, count }) => ({ id, count })) });
}

async function show(session: Session, name: string | undefined): Promise<void> {
  if (name === undefined) return overview(session);
  report(session, await findSignal(session, name), (item) =>
    [signalPage(item), ...section('You can', actionLines(session.pawl, item.id, item.actions))].join('\n'),
  );
}

async function overview(session: Session): Promise<void> {
  const { monitors, findings } = await session.api.get<{ monitors: MonitorView[]; findings: Finding[] }>('/state');
  const heading = ['MONITOR', 'KIND', 'LIVENESS', 'SIGNALS', 'NEW', 'OCCURRENCES'].map((word) => paint('dim', word));
  const row = ({ id, kind, liveness, signals, newSignals, occurrences }: MonitorView): string[] =>
    [id, kind, liveness, signals, newSignals, occurrences].map((cell) => oneLine(String(cell)));
  const ignored = monitors.flatMap((monitor) =>
    monitor.ignored.map(({ fingerprint, by, reason }) => `${fingerprint}, by the ${by}: ${reason}`),
  );
  report(session, { monitors, findings }, () =>
    [
      monitors.length > 0 ? columns([heading, ...monitors.map(row)]) : 'The config has no `monitors`.',
      ...monitors.flatMap(({ id, trouble }) =>
        trouble ? section(`Trouble with ${id}`, indent(frameUntrusted(trouble))) : [],
      ),
      ...section('Ignored', bullets(ignored)),
      ...section(
        'Findings',
        bullets(findings.map(({ name, monitor, detail }) => `${name}${monitor ? ` (${monitor})` : ''}: ${detail}`)),
      ),
    ].join('\n'),
  );
}

async function actOnAll(session: Session, names: readonly string[], action: string, input: object): Promise<void> {
  const found = await Promise.all(names.map((name) => findSignal(session, name)));
  const signals: Item[] = [];
  for (const seen of found) signals.push(await actOn(session, seen, action, input));
  report(session, { signals }, () =>
    signals.map(({ signal, display }) => oneLine(`${signal!.fingerprint}  ${display.explanation}`)).join('\n'),
  );
}

async function incident(
  session: Session,
  fingerprints: string[],
  flags: { title?: string; description?: string; add?: string },
): Promise<void> {
  const { title, description } = flags;
  if (!title === !flags.add) throw badUsage('Give either --title, to open an incident, or --add, to extend one.');
  const add = flags.add && (await findItem(session, flags.add)).id;
  const item = await session.api.post<Item>('/triage/incidents', { fingerprints, title, description, add });
  report(session, item, () => standing(session.pawl, item));
}
