// One transient user unit for each launch. The unit's cgroup also catches descendants that leave their process group.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Launch, Launcher } from '../../core/attempt/index.ts';

/** How long a stopped program has to save its work before the unit is killed. */
const teardownSeconds = 60;

async function ask(tool: 'systemctl' | 'systemd-run', ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(tool, ['--user', ...args], { timeout: 30_000 })).stdout.trim();
  } catch (cause) {
    const { stderr, message } = cause as Error & { stderr?: string };
    throw new Error(`${tool} failed: ${stderr?.trim() || message}`, { cause });
  }
}

const propertiesOf = ({ output, limitMs }: Launch): string[] => [
  'Restart=no',
  `RuntimeMaxSec=${Math.ceil(limitMs / 1000)}`,
  `TimeoutStopSec=${teardownSeconds}`,
  // SIGTERM goes to the main process alone, which ends its children in order. Whatever is left then gets SIGKILL.
  'KillMode=mixed',
  // Otherwise a test that runs out of memory would stop the whole unit.
  'OOMPolicy=continue',
  `StandardOutput=append:${output}`,
  'StandardError=inherit',
];

/** A name that was never used, or whose unit is gone, shows as `inactive`. */
async function running(unit: string): Promise<boolean> {
  const state = await ask('systemctl', 'show', '--property=ActiveState', '--value', unit);
  return state !== 'inactive' && state !== 'failed';
}

async function start(launch: Launch): Promise<string> {
  if (!/^[\w-]{1,200}$/.test(launch.id)) throw new Error(`"${launch.id}" is not safe in the name of a unit`);
  const unit = `pawl-${launch.id}.service`;
  const [program, ...args] = launch.argv;
  try {
    await ask(
      'systemd-run',
      `--unit=${unit}`,
      `--description=Pawl ${launch.id}`,
      '--service-type=exec',
      '--working-directory=/',
      // A failed unit that lingered could be started a second time.
      '--collect',
      '--quiet',
      ...propertiesOf(launch).map((property) => `--property=${property}`),
      '--',
      program,
      // systemd expands variables in arguments.
      ...args.map((arg) => arg.replaceAll('$', () => '$$')),
    );
  } catch (error) {
    // A name that is taken is refused with the same exit code as any other failure.
    if (!(await running(unit).catch(() => false))) throw error;
  }
  return unit;
}

export const systemdLauncher: Launcher = { name: 'systemd', start, running };

export const userManagerAnswers = (): Promise<boolean> =>
  ask('systemctl', 'show', '--property=Version').then(
    () => true,
    () => false,
  );
