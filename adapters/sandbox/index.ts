// Confines commands that run what an agent wrote. They keep the network, but not the user's secrets.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { bubblewrap } from './bubblewrap.ts';
import { rulesOf, type Confinement } from './confinement.ts';
import { seatbelt } from './seatbelt.ts';

export { resolvedPath, rulesOf, sandboxVariables, type Confinement } from './confinement.ts';

const { wrapper, remedy } =
  process.platform === 'darwin'
    ? { wrapper: seatbelt, remedy: 'Run Pawl outside any other sandbox' }
    : {
        wrapper: bubblewrap,
        remedy:
          'Install bubblewrap (`apt install bubblewrap` or `dnf install bubblewrap`) and allow it user namespaces',
      };

/** The command line that runs `argv` in the sandbox. */
export const confine = (argv: readonly string[], confinement: Confinement): string[] => [
  ...wrapper(rulesOf(confinement)),
  ...argv,
];

/** Tries the sandbox. Null if it works here; else why not, and what to do about it. */
export async function sandboxProblem(
  confinement: Confinement = { hidden: [], readable: [], writable: [] },
): Promise<string | null> {
  const [program = '', ...args] = confine(['/bin/sh', '-c', ':'], confinement);
  try {
    await promisify(execFile)(program, args, { cwd: '/', timeout: 30_000 });
    return null;
  } catch (error) {
    const { code, stderr } = error as NodeJS.ErrnoException & { stderr?: string };
    const cause = code === 'ENOENT' ? `${program} is not installed` : stderr?.trim() || `${program} did not finish`;
    return `Setup and checks need a sandbox, and none works here (${cause}). ${remedy}, or set \`sandbox: false\`.`;
  }
}
