// A world that lands by pull request. Its remote refuses every push to `main`, as a protected branch does.
import { expect, onTestFinished } from 'vitest';
import { write } from '../../../adapters/git/testing/project.ts';
import { gitHub } from '../../../adapters/github/testing/server.ts';
import { world } from './world.ts';

const protect = `#!/bin/sh
[ "$1" != refs/heads/main ] || { echo 'GH006: Protected branch update failed for refs/heads/main.' >&2; exit 1; }
`;

export async function forgeWorld({ github = {}, ...settings } = {}, { atEnd = onTestFinished, ...options } = {}) {
  const endings = [];
  const keep = (ending) => endings.push(ending);
  atEnd(async () => {
    for (const ending of endings) await ending();
  });
  const pawl = await world(settings, { ...options, start: false, atEnd: keep });
  const hub = await gitHub(pawl.repo.origin, { atEnd: keep });
  write(pawl.repo.origin, { 'hooks/update': protect }, 0o755);
  write(pawl.root, { 'github.token': `${hub.token}\r\n` });
  const section = { repo: 'acme/shop', tokenFile: './github.token', api: hub.url, poll: '400ms', ...github };
  pawl.configure({ land: 'pull-request', github: section });
  await pawl.start();

  /** Somebody else commits a file to a branch. */
  function commitTo(branch, name, content = name) {
    const { git } = hub.repo;
    write(pawl.root, { blob: content });
    git('read-tree', branch);
    git('update-index', '--add', '--cacheinfo', `100644,${git('hash-object', '-w', `${pawl.root}/blob`)},${name}`);
    const commit = git('commit-tree', '-p', branch, '-m', `Add ${name}`, git('write-tree'));
    git('update-ref', `refs/heads/${branch}`, commit);
    return commit;
  }

  /** Waits until the pull request shows the approved commit, and a poll has been there. */
  const proposed = (id) =>
    pawl.until(
      id,
      ({ state, pull }) => state === 'approved' && pull && (pull.ci !== 'pending' || hub.requiredChecks.length > 0),
    );

  /** Waits until a whole poll has been made since now. */
  async function polled(call) {
    const seen = hub.log.length;
    await expect.poll(() => hub.log.slice(seen).filter((line) => call.test(line)).length).toBeGreaterThanOrEqual(2);
  }

  return { pawl, hub, commitTo, proposed, polled };
}
