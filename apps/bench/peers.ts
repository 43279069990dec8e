import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const folder = new URL('peers/', import.meta.url);
const require = createRequire(folder);

/** Finds a file of a peer, installing them all first if the package is missing. */
export function peerPath(name: string, file = ''): string {
  if (!existsSync(new URL(`node_modules/${name}`, folder))) {
    console.error('Installing the peers.');
    // Install scripts are where packages report home.
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'], {
      cwd: fileURLToPath(folder),
      stdio: ['ignore', process.stderr, process.stderr],
    });
  }
  return require.resolve(name + file);
}

export const peer = <Module>(name: string): Module => require(peerPath(name)) as Module;
