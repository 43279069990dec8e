// Runs a real CLI once through its adapter, as the runner would, against a scripted model.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { invocationOf } from '../index.ts';
import { offline } from './clis.ts';
import { startProvider, type Turn } from './provider.ts';

/** Folders for one test. They are not under /tmp, to which both sandboxes let an agent write. */
export function bench(files: Record<string, string> = {}, folder = 'workspace') {
  const root = mkdtempSync('/var/tmp/pawl-agent-');
  const workspace = join(root, folder);
  execFileSync('git', ['init', '--quiet', workspace]);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  for (const [path, text] of Object.entries(files)) write(join(workspace, path), text);

  async function run(
    kind,
    accountHome: string,
    turns: Turn[],
    { role = 'builder', env = {}, brief = 'Mend it', fence = { hidden: [], readable: [] }, ...choice } = {},
  ) {
    const socket = join(root, 'provider.sock');
    const provider = await startProvider(socket, (_, n) => turns[Math.min(n, turns.length - 1)]);
    const { argv, files, environment, reader } = invocationOf({
      item: 'item',
      attempt: 'attempt',
      role,
      selection: { cli: kind, model: null, effort: null, account: 'work', unsafe: false, ...choice },
      settings: { kind, argv: offline(kind, socket), accountHome, permissions: ['safe', 'unsafe'] },
      workspace,
      head: 'a'.repeat(40),
      scratch: root,
      fence,
    });
    for (const [path, text] of Object.entries(files)) write(path, text);
    const child = spawn(argv[0], argv.slice(1), {
      cwd: workspace,
      env: environment({ PATH: process.env.PATH, HOME: root, ...env }),
    });
    let log = '';
    child.stdout.on('data', (chunk) => (log += reader.stdout(chunk)));
    child.stderr.on('data', (chunk) => (log += reader.stderr(chunk)));
    child.stdin.end(brief);
    const [code, signal] = await once(child, 'close');
    provider.close();
    const ending = reader.end({ code, signal, at: Date.now() });
    return { ending, log: log + ending.log, requests: provider.requests };
  }

  return { root, workspace, run, remove: () => rmSync(root, { recursive: true, force: true }) };
}
