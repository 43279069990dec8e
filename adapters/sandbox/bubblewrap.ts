import { statSync } from 'node:fs';
import type { Rule } from './confinement.ts';

function mount({ path, access }: Rule): string[] {
  if (access === 'writable') return ['--bind', path, path];
  if (access === 'readable') return ['--ro-bind', path, path];
  // Hidden is empty, not forbidden: git, for one, gives up on a config file that it may not read.
  return statSync(path).isDirectory() ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path];
}

const readOnlyRoot = ['--ro-bind', '/', '/', '--dev', '/dev'];

/** No other process is visible, so neither is its environment, nor the files it has open. */
const ownProcesses = ['--unshare-pid', '--unshare-ipc', '--proc', '/proc', '--die-with-parent'];

/** Root could otherwise take the mounts away again. */
const noPrivileges = ['--cap-drop', 'ALL'];

export const bubblewrap = (rules: readonly Rule[]): string[] =>
  ['bwrap', readOnlyRoot, ownProcesses, noPrivileges, rules.flatMap(mount), '--'].flat();
