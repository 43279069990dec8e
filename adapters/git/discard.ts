import { fetchTip } from './clone.ts';
import { local, text, type Clone } from './git.ts';
import { unshare } from './share.ts';

/** Drops the refs to an item's own commits. One that is on the branch stays: others build on it, or roll back to it. */
export async function dropAnchors(clone: Clone, item: string): Promise<void> {
  const format = '--format=%(refname) %(objectname) %(trailers:key=Pawl-Item,valueonly,separator=%x2C)';
  const listing = text(
    await local(clone, ['for-each-ref', format, '--no-merged', await fetchTip(clone), 'refs/pawl/']),
  );
  const owned = listing
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([, , owner]) => owner === item);
  await unshare(clone, [...new Set(owned.map(([, commit]) => commit!))]);
  const input = owned.map(([ref]) => `delete ${ref}\n`).join('');
  await local(clone, ['update-ref', '--stdin'], { input });
}
