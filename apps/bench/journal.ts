// Errors as a systemd journal would post them to the monitor `logs`.
export const SECRET = 'the-secret-of-a-benchmark';

export const monitors = { logs: { kind: 'journal', secretFile: 'secret' } };

const entryOf = (n: number, fingerprints: number): string =>
  JSON.stringify({
    __CURSOR: `i=${n}`,
    __REALTIME_TIMESTAMP: `${Date.now()}000`,
    PRIORITY: '3',
    _SYSTEMD_UNIT: `shop-${n % fingerprints}.service`,
    MESSAGE: `TypeError: order ${n} of c${n}@example.com has no total\n    at total (/srv/shop/cart.js:7:3)`,
  });

/** Posts so many entries, numbered from `start`. Every one must be stored. */
export async function postEntries(url: string, start: number, count: number, fingerprints: number): Promise<void> {
  const body = Array.from({ length: count }, (_, n) => entryOf(start + n, fingerprints)).join('\n');
  const request = { method: 'POST', headers: { authorization: `Bearer ${SECRET}` }, body };
  const answer = await (await fetch(`${url}/hooks/logs`, request)).text();
  if (answer !== JSON.stringify({ stored: count })) throw new Error(`A batch was answered ${answer}`);
}
