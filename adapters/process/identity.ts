// A process id is reused, so it names a process only together with the moment of its birth.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface Identity {
  readonly pid: number;
  readonly born: string | null;
  /** The birth of process 1, which changes when the machine or container restarts. */
  readonly boot: string | null;
}

interface Sighting {
  readonly born: string;
  readonly zombie: boolean;
}

/** Counts ticks since boot, so unlike Linux's `ps` it holds still when the clock is set or the machine sleeps. */
function sightInProc(pid: number): Sighting | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { born: `${boot}+${fields[19]}`, zombie: fields[0] === 'Z' };
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ESRCH')) return null;
    throw error;
  }
}

export function sightWithPs(pid: number): Sighting | null {
  const ps = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  if (ps.status === null) throw ps.error ?? new Error(`ps was ended by ${ps.signal}`);
  const [state, ...date] = ps.stdout.trim().split(/\s+/);
  return state ? { born: date.join(' '), zombie: state.startsWith('Z') } : null;
}

const sight = process.platform === 'linux' ? sightInProc : sightWithPs;
const birthOf = (pid: number): string | null => sight(pid)?.born ?? null;

export const identify = (pid: number): Identity => ({ pid, born: birthOf(pid), boot: birthOf(1) });

export function isAlive({ pid, born }: Identity): boolean {
  const seen = sight(pid);
  return seen !== null && seen.born === born && !seen.zombie;
}

/** Signals the process, unless it is gone or its id has passed to another. */
export function signalProcess(identity: Identity, signal: NodeJS.Signals): void {
  if (isAlive(identity)) send(identity.pid, signal);
}

/** Signals the group that a process leads or led. An id is not reused while a group of that number has members. */
export function signalGroup(leader: Identity, signal: NodeJS.Signals): void {
  const born = birthOf(leader.pid);
  if (born === null ? birthOf(1) === leader.boot : born === leader.born) send(-leader.pid, signal);
}

function send(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

const hasCode = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException).code ?? '');
