// The operations that Pawl uses. Each gives `[status, body]`, and the description fills in the fields left out here.
const NOW = '2026-01-01T00:00:00Z';
const CI_APP = 15368;

const refuse = (status, message) => [status, { message, documentation_url: 'https://docs.github.com/rest' }];

export function routesOf(hub) {
  const { repo, pulls, issues } = hub;
  const pullAt = (number) => repo.sync(pulls.find((pull) => pull.number === number));
  const issueAt = (number) => issues.find((issue) => issue.number === number);
  const required = () => [...hub.requiredChecks, ...hub.ruledChecks];
  const on = (list, commit) => list.filter((report) => report.commit === commit);

  function mergeableState(pull) {
    if (pull.state === 'closed') return 'unknown';
    if (pull.tree === null) return 'dirty';
    const passed = (name) =>
      on(hub.runs, pull.head).findLast((run) => run.name === name)?.conclusion === 'success' ||
      on(hub.statuses, pull.head).findLast(({ context }) => context === name)?.state === 'success';
    if (hub.blocked || !required().every(passed)) return 'blocked';
    return pull.behind && required().length > 0 ? 'behind' : 'clean';
  }

  const listed = (pull) => ({
    number: pull.number,
    html_url: `${hub.url}/acme/shop/pull/${pull.number}`,
    state: pull.state,
    title: pull.title,
    body: pull.body,
    merged_at: pull.merged ? NOW : null,
    merge_commit_sha: pull.merged ?? null,
    head: { ref: pull.from, sha: pull.head },
    base: { ref: pull.into, sha: pull.base },
  });
  const whole = (pull) => ({
    ...listed(pull),
    merged: Boolean(pull.merged),
    commits: pull.commits,
    draft: pull.draft ?? false,
    mergeable_state: mergeableState(pull),
  });

  return {
    'GET ': () => [
      200,
      {
        permissions: { push: true },
        allow_merge_commit: hub.methods.includes('merge'),
        allow_squash_merge: hub.methods.includes('squash'),
        allow_rebase_merge: hub.methods.includes('rebase'),
      },
    ],
    'GET /pulls': ({ head, state = 'open' }) => {
      const found = pulls.map(repo.sync).filter((pull) => `acme:${pull.from}` === head);
      return [
        200,
        found
          .filter((pull) => ['all', pull.state].includes(state))
          .toReversed()
          .map(listed),
      ];
    },
    'POST /pulls': (_, { head: from, base: into, title, body }) => {
      if (repo.tipOf(from) === null) return refuse(422, 'Validation Failed');
      if (pulls.some((pull) => pull.from === from && pull.state === 'open')) return refuse(422, 'Validation Failed');
      pulls.push({ number: pulls.length + issues.length + 1, state: 'open', from, into, title, body, reviews: [] });
      return [201, whole(repo.sync(pulls.at(-1)))];
    },
    'GET /pulls/{pull_number}': ({ pull_number }) => [200, whole(pullAt(pull_number))],
    'PATCH /pulls/{pull_number}': ({ pull_number }, { base, ...changes }) => {
      const pull = pullAt(pull_number);
      const stuck = pull.merged || repo.tipOf(pull.from) !== pull.head;
      if (pull.state === 'closed' && (base || (changes.state === 'open' && stuck)))
        return refuse(422, 'Validation Failed');
      return [200, whole(repo.sync(Object.assign(pull, changes, base && { into: base })))];
    },
    'PUT /pulls/{pull_number}/merge': ({ pull_number }, { sha, merge_method }) => {
      const pull = pullAt(pull_number);
      if (sha !== pull.head) return refuse(409, 'Head branch was modified. Review and try the merge again.');
      if (!hub.methods.includes(merge_method))
        return refuse(405, 'That merge method is not allowed on this repository.');
      if (mergeableState(pull) !== 'clean') return refuse(405, 'Pull Request is not mergeable');
      return [200, { merged: true, sha: repo.merge(pull, merge_method) }];
    },
    'GET /pulls/{pull_number}/reviews': ({ pull_number }) => [
      200,
      pullAt(pull_number).reviews.map(({ login, state, body = '', commit }, id) => ({
        id,
        user: { login },
        state,
        body,
        commit_id: commit,
      })),
    ],
    'GET /pulls/{pull_number}/reviews/{review_id}/comments': ({ pull_number, review_id }) => [
      200,
      pullAt(pull_number).reviews[review_id].comments ?? [],
    ],
    'GET /collaborators/{username}/permission': ({ username }) =>
      hub.people[username] ? [200, { permission: hub.people[username] }] : refuse(404, 'Not Found'),
    'GET /branches/{branch}': ({ branch }) => {
      if (repo.tipOf(branch) === null) return refuse(404, 'Branch not found');
      const contexts = hub.requiredChecks;
      const checks = contexts.map((context) => ({ context, app_id: null }));
      const enabled = contexts.length > 0;
      return [
        200,
        { name: branch, protected: enabled, protection: { enabled, required_status_checks: { contexts, checks } } },
      ];
    },
    'GET /rules/branches/{branch}': () => [
      200,
      hub.ruledChecks.map((context) => ({
        type: 'required_status_checks',
        parameters: {
          required_status_checks: [{ context, integration_id: CI_APP }],
          strict_required_status_checks_policy: true,
        },
      })),
    ],
    'GET /commits/{ref}/check-runs': ({ ref }) => {
      const runs = on(hub.runs, ref).map(({ name, conclusion, summary = null, app = CI_APP }, id) => ({
        id,
        name,
        status: conclusion ? 'completed' : 'in_progress',
        conclusion,
        app: { id: app },
        output: { summary },
      }));
      return [200, { total_count: runs.length, check_runs: runs }];
    },
    'GET /commits/{ref}/status': ({ ref }) => {
      const latest = new Map(
        on(hub.statuses, ref).map(({ context, state, description }) => [context, { context, state, description }]),
      );
      return [200, { sha: ref, total_count: latest.size, statuses: [...latest.values()] }];
    },
    'GET /issues': ({ labels: label }) => [
      200,
      issues
        .filter(({ labels }) => labels.includes(label))
        .map(({ number, title, body, labels, isPull }) => ({
          number,
          title,
          body,
          labels,
          state: 'open',
          user: { login: 'visitor' },
          html_url: `${hub.url}/acme/shop/issues/${number}`,
          pull_request: isPull ? {} : undefined,
        })),
    ],
    'GET /issues/{issue_number}/comments': ({ issue_number }) => [
      200,
      issueAt(issue_number).comments.map((body) => ({ body })),
    ],
    'POST /issues/{issue_number}/comments': ({ issue_number }, { body }) => {
      issueAt(issue_number).comments.push(body);
      return [201, { body }];
    },
  };
}
