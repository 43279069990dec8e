// Every route that the collector describes. A GET is found by itself; a POST needs a line here, or the suite fails.
import { postEntries } from '../journal.ts';
import { edited, historyRows, newIntent, plan, requireAll, type Case } from './cases.ts';
import { filing, type Estate } from './estate.ts';

const untimed = {
  'POST /attempts/{id}/claim': 'A runner sends it, within `pawl file --follow`.',
  'POST /attempts/{id}/report': 'The same.',
  'POST /kanboard/repair': 'It needs a Kanboard.',
  'POST /desk/actions/{name}': 'Only a limited account or a rollback offers one.',
};

const variants = [
  '/items?attention=true',
  '/items?limit=1000',
  '/items?q=coupon',
  '/items?q=coupon+customer',
  '/items?q=coupon+refund',
  '/items?q=order+500',
  '/items?q=order&attention=true',
  '/items?q=order&state=approved',
  '/items?archived=false&open=false',
  '/items?prefix=item',
  '/board?q=order',
];

function pathOf(template: string, { subject }: Estate, fingerprint: string): string {
  const values = { id: subject.id, attempt: subject.attempts[0]!.id, name: 'work', fingerprint };
  return template.replaceAll(/\{(\w+)\}/g, (_, name: keyof typeof values) => values[name]);
}

const get =
  (template: string): Case =>
  async (estate) => {
    const path = pathOf(template, estate, template.includes('{fingerprint}') ? estate.signal() : '');
    return async () => {
      for await (const _ of await estate.api.stream(path)) if (path === '/events') break;
    };
  };

const post =
  (request: (estate: Estate) => [string, unknown?] | Promise<[string, unknown?]>): Case =>
  async (estate) => {
    const [path, body] = await request(estate);
    return () => estate.api.post(path, body).then(() => {});
  };

const posts: Record<string, Case> = {
  '/hooks/{monitor}':
    async ({ url, next }) =>
    () =>
      postEntries(url, next() * 10_000, 100, 100),
  '/session/link': post(() => ['/session/link']),
  '/session': post(async ({ api }) => {
    const { url } = await api.post<{ url: string }>('/session/link');
    return ['/session', { code: url.split('/').at(-1) }];
  }),
  '/session/end': post(() => ['/session/end']),
  '/intents': post(() => ['/intents', filing()]),
  '/incidents': post(() => ['/incidents', { ...filing(), type: 'bug' }]),
  '/incidents/{id}/dispatch': post(({ size, next }) => [`/incidents/item-${(next() * 10) % size.items}/dispatch`]),
  '/research': post(() => ['/research', filing()]),
  '/runs': post(() => ['/runs', { ...filing(), ...plan }]),
  '/items/{id}/actions/{name}': post(async ({ api, subject }) => {
    await api.post(`/items/${subject.id}/actions/archive`).catch(() => {});
    return [`/items/${subject.id}/actions/reactivate`];
  }),
  '/items/{id}/checkout': post(async (estate) => [`/items/${await newIntent(estate)}/checkout`]),
  '/items/{id}/submit': post(async (estate) => [`/items/${await edited(estate)}/submit`]),
  '/imports': post((estate) => ['/imports', { source: 'survey', rows: historyRows(estate, 200) }]),
  '/imports/census': post(() => ['/imports/census', { ids: Array.from({ length: 1_000 }, (_, n) => `item-${n}`) }]),
  '/triage': post(({ signal }) => ['/triage', { seen: [{ id: signal(), count: 1 }] }]),
  '/triage/incidents': post(({ signal }) => ['/triage/incidents', { fingerprints: [signal()], title: 'Carts fail' }]),
  '/ladder/actions/{name}': post(async ({ api }) => {
    await api.post('/ladder/actions/hold-fixes');
    return ['/ladder/actions/allow-fixes'];
  }),
};

export async function routeCases({ api }: Estate): Promise<Record<string, Case>> {
  const { paths } = await api.get<{ paths: Record<string, object> }>('/openapi.json');
  const having = (method: string): string[] => Object.keys(paths).filter((path) => method in paths[path]!);
  const cases = Object.fromEntries([
    ...[...having('get'), ...variants].map((path) => [`GET ${path}`, get(path)] as const),
    ...Object.entries(posts).map(([path, work]) => [`POST ${path}`, work] as const),
  ]);
  const wanted = having('post').map((path) => `POST ${path}`);
  requireAll(wanted, Object.keys({ ...cases, ...untimed }));
  return cases;
}
