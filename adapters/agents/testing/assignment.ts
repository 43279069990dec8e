import { invocationOf } from '../index.ts';

export const head = 'c'.repeat(40);
export const now = new Date(2027, 0, 2, 13, 0, 30).getTime();

export const invoke = (kind, { role = 'builder', selection = {}, settings = {}, hidden = [] } = {}) =>
  invocationOf({
    item: 'item-1',
    attempt: 'item-1.2',
    role,
    selection: { cli: kind, model: 'big', effort: 'high', account: 'work', unsafe: false, ...selection },
    settings: { kind, argv: [kind], accountHome: '/accounts/work', ...settings },
    workspace: '/workspace',
    head,
    scratch: '/scratch',
    fence: { hidden, readable: [] },
  });

/** Reads a whole output, a few bytes at a time so that lines and characters are split. */
export function read(kind, output: string | object[], { role = 'builder', stderr = '', ...exit } = {}) {
  const { reader } = invoke(kind, { role });
  const bytes = Buffer.from(
    typeof output === 'string' ? output : output.map((event) => JSON.stringify(event)).join('\n'),
  );
  let log = reader.stderr(Buffer.from(stderr));
  for (let at = 0; at < bytes.length; at += 7) log += reader.stdout(bytes.subarray(at, at + 7));
  const ending = reader.end({ code: 0, signal: null, at: now, ...exit });
  return { ...ending, log: log + ending.log };
}
