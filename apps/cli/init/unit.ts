// The systemd user unit that keeps the collector running.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { defaultHome } from '../../../adapters/config/locate.ts';

/** A unit file reads C escapes inside quotes, and `%` as a specifier. */
const quoted = (word: string): string => JSON.stringify(word).replaceAll('%', '%%');

/** A unit starts with the manager's environment. These decide where programs, state and ssh keys are found. */
const INHERITED = ['PATH', 'XDG_STATE_HOME', 'SSH_AUTH_SOCK'];

function unitText(file: string): string {
  const argv = [process.execPath, realpathSync(process.argv[1] ?? ''), 'serve', '--config', file];
  const variables = INHERITED.filter((name) => process.env[name]).map((name) => `${name}=${process.env[name]}`);
  return `[Unit]
Description=Pawl collector

[Service]
ExecStart=${argv.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' ')}
Environment=${variables.map(quoted).join(' ')}
Restart=on-failure
RestartSec=2
# A bad config does not mend itself.
RestartPreventExitStatus=2
# Runners outlive the collector, and the next one adopts them.
KillMode=process

[Install]
WantedBy=default.target
`;
}

export interface Unit {
  readonly name: string;
  readonly file: string;
  readonly written: boolean;
}

/** A unit that is already there may have the owner's edits, and is left alone. */
export function writeUnit(config: string): Unit {
  const folder = join(process.env['XDG_CONFIG_HOME'] || join(homedir(), '.config'), 'systemd', 'user');
  const name = `pawl-collector-${basename(defaultHome(config))}.service`;
  const file = join(folder, name);
  if (existsSync(file)) return { name, file, written: false };
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, unitText(config), { flag: 'wx' });
  return { name, file, written: true };
}
