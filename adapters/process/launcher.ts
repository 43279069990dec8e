import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import type { Launcher } from '../../core/attempt/index.ts';
import { identify, isAlive, type Identity } from './identity.ts';

/** Starts each program in a session of its own, so that neither the caller's death nor its terminal's reaches it. */
export const processLauncher: Launcher = {
  name: 'process',

  async start({ argv: [program, ...args], output }) {
    const file = await open(output, 'a', 0o600);
    try {
      const child = spawn(program, args, { cwd: '/', env: {}, detached: true, stdio: ['ignore', file.fd, file.fd] });
      if (child.pid === undefined) throw (await once(child, 'error'))[0];
      child.unref();
      return JSON.stringify(identify(child.pid));
    } finally {
      await file.close();
    }
  },

  running: async (handle) => isAlive(JSON.parse(handle) as Identity),
};
