// GitHub on the loopback interface, for the repository acme/shop. A request or reply that departs from GitHub's
// OpenAPI description fails the test. Only an outage that `interfere` makes up has no form to be held to.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { common, operation } from './description.ts';
import { repository } from './repository.ts';
import { routesOf } from './routes.ts';

const ROOT = '/repos/{owner}/{repo}';

/** A refusal that any operation can give. */
export const refusal = (status, message, headers) =>
  common({
    status,
    headers,
    body: { message, documentation_url: 'https://docs.github.com/rest', status: `${status}` },
  });

/** Cuts a list, bare or in an envelope, down to one page. */
function pageOf(body, url, largest) {
  const key = ['check_runs', 'statuses'].find((name) => Array.isArray(body[name]));
  const all = key ? body[key] : body;
  if (!Array.isArray(all)) return { body };
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), largest);
  const page = Number(url.searchParams.get('page') ?? 1);
  const entries = all.slice((page - 1) * size, page * size);
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  return {
    body: key ? { ...body, [key]: entries } : entries,
    headers: page * size < all.length ? { link: `<${next.href}>; rel="next"` } : {},
  };
}

export async function gitHub(origin, { atEnd = onTestFinished } = {}) {
  const violations = new Set();
  const hub = {
    repo: repository(origin),
    token: 'token-one',
    pageSize: 100,
    methods: ['merge', 'squash', 'rebase'],
    /** As when an approval is still needed. */
    blocked: false,
    /** By classic protection, and by a ruleset. */
    requiredChecks: [],
    ruledChecks: [],
    people: { writer: 'write', reader: 'read' },
    pulls: [],
    issues: [],
    runs: [],
    statuses: [],
    /** Each as `STATUS METHOD PATH`. */
    log: [],
    /** Given `METHOD PATH` and a function that acts and gives the true reply, it may give another reply. */
    interfere: null,
    pull: (number) => hub.repo.sync(hub.pulls.find((pull) => pull.number === number)),
    review: (number, review) => hub.pull(number).reviews.push({ commit: hub.pull(number).head, ...review }),
    merge: (number, method) => hub.repo.merge(hub.pull(number), method),
    openIssue(issue) {
      const number = hub.pulls.length + hub.issues.length + 1;
      hub.issues.push({ number, title: `Issue ${number}`, body: null, labels: ['pawl'], comments: [], ...issue });
      return hub.issues.at(-1);
    },
  };

  const routes = Object.entries(routesOf(hub)).map(([short, answer]) => {
    const route = short.replace(' ', ` ${ROOT}`);
    return { route, answer, pattern: new RegExp(`^${route.replaceAll(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`) };
  });

  function reply({ method, headers }, url, sent) {
    if (headers.authorization !== `Bearer ${hub.token}`) return refusal(401, 'Bad credentials');
    const call = `${method} ${url.pathname}`;
    const { route, answer, pattern } = routes.find((candidate) => candidate.pattern.test(call));
    const inPath = Object.entries(pattern.exec(call).groups).map(([name, value]) => [name, decodeURIComponent(value)]);
    const inputs = Object.fromEntries([...inPath, ...url.searchParams]);
    const body = sent === '' ? undefined : JSON.parse(sent);
    expect(headers).toMatchObject({ 'x-github-api-version': '2022-11-28', 'user-agent': 'pawl' });
    operation(route).request(inputs, body);
    if (`${inputs.owner}/${inputs.repo}` !== 'acme/shop') return { status: 404, body: { message: 'Not Found' } };

    const [status, given] = answer(inputs, body);
    const page = pageOf(given, url, hub.pageSize);
    const whole = operation(route).reply(status, page.body);
    if (method !== 'GET' || status !== 200) return { status, body: whole };
    const etag = `W/"${createHash('sha1').update(JSON.stringify(whole)).digest('hex')}"`;
    return headers['if-none-match'] === etag
      ? common({ status: 304, headers: { etag } })
      : { status, headers: { ...page.headers, etag }, body: whole };
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, hub.url);
    const call = `${request.method} ${request.url.replace('/repos/acme/shop', '')}`;
    const sent = await text(request).catch(() => null);
    if (sent === null) return;
    try {
      const truly = () => reply(request, url, sent);
      const { status, headers, body, cut } = hub.interfere?.(call, truly) ?? truly();
      hub.log.push(`${status} ${call}`);
      const json = JSON.stringify(body);
      response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
      response.end(cut ? json.slice(0, json.length / 2) : json);
    } catch (error) {
      violations.add(`${call}: ${error.message}`);
      response.writeHead(400).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  hub.url = `http://127.0.0.1:${server.address().port}`;

  atEnd(async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
    expect([...violations]).toEqual([]);
  });
  return hub;
}
