// All that the clone has anchored, as one file that needs no remote.
import { existsSync } from 'node:fs';
import { create, fetchTip, objectFormat, refOf } from './clone.ts';
import { local, remote, run, text, type Clone } from './git.ts';
import { share } from './share.ts';

const ANCHORS = 'refs/pawl/';
const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc'];

/** With other seats, it takes in their commits first. It writes nothing if nothing is anchored. */
export async function writeBundle(clone: Clone, file: string): Promise<void> {
  if (clone.shared) {
    await fetchTip(clone);
    await remote(clone, ['fetch', ...quietly, '--', clone.repo, `${refOf('*')}:${refOf('*')}`]);
  }
  if (!existsSync(clone.dir) || !text(await local(clone, ['for-each-ref', '--count=1', ANCHORS]))) return;
  await local(clone, ['bundle', 'create', '--quiet', file, `--glob=${ANCHORS}`]);
}

export async function readBundle(clone: Clone, file: string): Promise<void> {
  const [hash = ''] = text(await run(['bundle', 'list-heads', file])).split(' ', 1);
  await create(clone, objectFormat(hash));
  await local(clone, ['fetch', ...quietly, '--', file, `+${ANCHORS}*:${ANCHORS}*`]);
  if (!clone.shared) return;
  const unlanded = [
    'for-each-ref',
    '--format=%(objectname) %(parent)',
    '--no-merged',
    await fetchTip(clone),
    refOf(''),
  ];
  for (const line of text(await local(clone, unlanded))
    .split('\n')
    .filter(Boolean)) {
    const [commit = '', base = ''] = line.split(' ');
    await share(clone, { base, commit });
  }
}
