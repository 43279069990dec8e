import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './processes.ts';

/** One commit on `main`, with twenty files to a folder. */
export async function makeRepository(repo: string, files: number): Promise<void> {
  for (let n = 0; n < files; n++) {
    const folder = join(repo, `part${n % Math.ceil(files / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${n}.txt`), `A line of file ${n}.\n`.repeat(100));
  }
  const settings = ['user.name=Pawl', 'user.email=pawl@localhost', 'commit.gpgsign=false', 'gc.auto=0'];
  for (const words of ['init --initial-branch=main', 'add .', 'commit --quiet --message=Start']) {
    await run('git', [...settings.flatMap((setting) => ['-c', setting]), ...words.split(' ')], { cwd: repo });
  }
}
