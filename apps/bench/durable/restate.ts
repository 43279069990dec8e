import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Pool } from 'undici';
import type { Job } from '../lifecycle.ts';
import { peerPath } from '../peers.ts';
import { end, eventually, run } from '../processes.ts';
import type { Scratch } from '../scratch.ts';
import { effects, type Contender } from './contender.ts';

/** The server asks GitHub for its latest release, and has no setting to stop that. So it gets a network of its own. */
const offline = ['--unshare-net', '--unshare-pid', '--die-with-parent', '--dev-bind', '/', '/'];
const SERVICE_PORT = '9080';

export async function restate(scratch: Scratch): Promise<Contender> {
  await run('bwrap', [...offline, 'true']);
  const folder = scratch.folder();
  const program = peerPath(`@restatedev/restate-server-linux-${process.arch}`, '/bin/restate-server');
  const script = [...process.execArgv, join(import.meta.dirname, 'restate-host.ts'), program, SERVICE_PORT];
  const host = spawn('bwrap', [...offline, process.execPath, ...script], { cwd: folder, stdio: ['ignore', 2, 2] });
  scratch.defer(() => end(host));

  function caller(socket: string): <T>(path: string, body: object) => Promise<T> {
    const connect = { socketPath: join(folder, 'node', socket) };
    const pool = new Pool('http://localhost', { connect, headersTimeout: 30_000 });
    scratch.defer(() => pool.destroy());
    return async <T>(path: string, body: object) => {
      const headers = { 'content-type': 'application/json' };
      const answer = await pool.request({ method: 'POST', path, headers, body: JSON.stringify(body) });
      if (answer.statusCode >= 300) throw new Error(`Restate refused ${path}: ${await answer.body.text()}`);
      return (await answer.body.json()) as T;
    };
  }

  const [admin, ingress] = [caller('admin.sock'), caller('ingress.sock')];
  async function lap(): Promise<Job> {
    const { job, count } = await ingress<{ job: Job; count: number }>('/lifecycle/lap', {});
    effects.count += count;
    return job;
  }
  await eventually(() => admin('/deployments', { uri: `http://127.0.0.1:${SERVICE_PORT}` }));
  await eventually(lap);
  return { name: 'Restate', lap };
}
