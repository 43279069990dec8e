// What GitHub knows of a repository, over a real bare one. Its merges are made by git.
import { execFileSync } from 'node:child_process';

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' };

export function repository(origin) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=GitHub', '-c', 'user.email=noreply@example.com', ...args], {
      cwd: origin,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const tipOf = (branch) => git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || null;

  /** Null for a conflict. */
  function mergedTree(one, other) {
    try {
      return git('merge-tree', '--write-tree', one, other);
    } catch {
      return null;
    }
  }

  const commitsOf = ({ base, head }) => git('rev-list', '--reverse', `${base}..${head}`).split('\n');

  /** Each commit is picked in turn, and always gets a new hash. */
  const replay = (pull) =>
    commitsOf(pull).reduce((onto, commit) => {
      const standIn = git('commit-tree', '-p', `${commit}^`, '-m', 'Stand-in', `${onto}^{tree}`);
      return git('commit-tree', '-p', onto, '-m', git('log', '-1', '--format=%B', commit), mergedTree(standIn, commit));
    }, pull.base);

  /** An open pull request follows both of its branches, and closes if its own is deleted. */
  function sync(pull) {
    if (pull.state !== 'open') return pull;
    const [head, base] = [tipOf(pull.from), tipOf(pull.into)];
    if (head === null) return Object.assign(pull, { state: 'closed' });
    if (head === pull.head && base === pull.base) return pull;
    git('update-ref', `refs/pull/${pull.number}/head`, head);
    const behind = git('merge-base', base, head) !== base;
    return Object.assign(pull, {
      head,
      base,
      behind,
      tree: mergedTree(base, head),
      commits: commitsOf({ base, head }).length,
    });
  }

  function merge(pull, method) {
    const { base, head, tree, title, number, into } = sync(pull);
    const parents = method === 'merge' ? ['-p', base, '-p', head] : ['-p', base];
    const commit =
      method === 'rebase' ? replay(pull) : git('commit-tree', ...parents, '-m', `${title} (#${number})`, tree);
    git('update-ref', `refs/heads/${into}`, commit, base);
    Object.assign(pull, { state: 'closed', merged: commit });
    return commit;
  }

  return { git, tipOf, sync, merge };
}
