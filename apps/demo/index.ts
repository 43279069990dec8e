// The whole job on a sample service, by the production collector and through its API. Only the agents are scripted.
import { once } from 'node:events';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { controlClient } from '../../adapters/control/index.ts';
import { openBrowser } from '../cli/browser.ts';
import { watch } from '../cli/follow.ts';
import { shellWord } from '../../core/shell.ts';
import { interruption } from '../cli/interruption.ts';
import type { Session } from '../cli/session.ts';
import { note, oneLine, paint, print, printJson } from '../cli/terminal.ts';
import { startCollector, type Collector } from '../collector/index.ts';
import { createSample, type Sample } from './sample.ts';
import { momentOf, type Moment } from './timeline.ts';

export interface DemoOptions {
  /** End when the job is done. */
  readonly headless: boolean;
  readonly json: boolean;
}

const QUESTION = '/total?cents=250&quantity=3';
const RIGHT_ANSWER = '750';

/** After `npm start` there is no `pawl` on the path. */
const program = (script = process.argv[1]!): string =>
  basename(script) === 'pawl' ? 'pawl' : `node ${shellWord(script)}`;

export async function runDemo({ headless, json }: DemoOptions): Promise<void> {
  const stopped = once(interruption(), 'abort');
  const root = await realpath(await mkdtemp(join(tmpdir(), 'pawl-demo-')));
  let sample: Sample | undefined;
  let collector: Collector | undefined;
  try {
    sample = await createSample(root);
    collector = await startCollector(sample.configFile);
    const api = controlClient({ url: collector.url, token: collector.token });
    const session = {
      api,
      json,
      config: sample.configFile,
      pawl: `${program()} --config ${shellWord(sample.configFile)}`,
    };
    // A job that is interrupted ends with its connection.
    void stopped.then(() => api.close());
    await Promise.race([mend(session, sample, collector), stopped]);
    if (!headless) await Promise.race([linger(session), stopped]).then(() => stopped);
    await api.close();
  } finally {
    await collector?.close();
    sample?.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function fileIncident({ api }: Session, title: string, description: string, priority = 'P2'): Promise<string> {
  const request = { requestId: title, title, description, priority, type: 'bug' };
  return (await api.post<{ incident: { id: string } }>('/incidents', request)).incident.id;
}

async function mend(session: Session, sample: Sample, { hub }: Collector): Promise<void> {
  const say = session.json ? note : print;
  const before = await sample.ask(QUESTION);
  say('A real service, repository, deploy and probe. The agents are scripted: no model is called.\n');
  say(`GET ${QUESTION} answers ${paint('red', before)}. It should be ${RIGHT_ANSWER}.\n`);

  const timeline: Moment[] = [];
  const unsubscribe = hub.engine.subscribe(({ stream, entry }) => {
    const moment = stream.machine === 'work' && momentOf(entry);
    if (!moment) return;
    timeline.push(moment);
    const seconds = `${((moment.at - timeline[0]!.at) / 1000).toFixed(1)} s`.padStart(7);
    say(`${paint('dim', seconds)}  ${moment.state.padEnd(12)} ${oneLine(moment.note)}`.trimEnd());
  });
  const id = await fileIncident(
    session,
    'The basket total ignores quantity',
    `3 at 250 cents came to ${before}.`,
    'P1',
  );
  let item = await watch(session, id, () => {});
  if (item.actions.some(({ name }) => name === 'release')) {
    await session.api.post(`/items/${id}/actions/release`, { revision: item.revision });
    item = await watch(session, id, () => {});
  }
  unsubscribe();

  const [after, live] = await Promise.all([sample.ask(QUESTION), sample.ask('/revision')]);
  if (after !== RIGHT_ANSWER || live !== item.deployedCommit || live !== item.reviewedCommit) {
    throw new Error(`The service answers ${after}, and the incident is ${item.state}. ${item.display.explanation}`);
  }
  say(`\nGET ${QUESTION} answers ${paint('green', after)}.\nReviewed, landed and live: ${live}`);
  if (session.json) printJson({ agents: 'scripted', service: { before, after, live }, timeline, item });
}

/** Leaves something to try in each of several states. */
async function linger(session: Session): Promise<void> {
  const plan = (title: string, idea: boolean): Promise<unknown> =>
    session.api.post('/intents', { requestId: title, title, idea });
  await Promise.all([
    fileIncident(session, 'Discounts are a cent out', 'Ten per cent off 995 cents is sometimes 895, sometimes 896.'),
    fileIncident(session, 'The nightly export is empty', 'Accounts received no rows last night.', 'P1'),
    fileIncident(session, 'Nothing says what unit prices are in', 'A partner sent dollars.', 'P3'),
    plan('Show prices with tax', false),
    plan('Gift cards', true),
  ]);
  const { url } = await session.api.post<{ url: string }>('/session/link', {});
  note(`\nThe board has more to try. This link signs one browser in, within two minutes:\n${url}`);
  note(`\`${session.pawl} open\` gives another, and \`list\` in its place shows the items.`);
  note('Ctrl-C ends the demo and removes everything that it made.');
  await openBrowser(url);
}
