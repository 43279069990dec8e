// What of the collector's environment reaches a runner, and what of that reaches the programs it runs.
export type Variables = Record<string, string>;

const anyOf = (...names: string[]): RegExp => new RegExp(`^(?:${names.join('|')})$`, 'i');

/** What any program needs in order to find its tools, its language and the network. */
const common = anyOf(
  'PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_\\w+|XDG_(?:CONFIG|DATA|CACHE|STATE)_HOME',
  '(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|NPM_CONFIG_REGISTRY|PIP_INDEX_URL|GOPROXY',
  '(?:JAVA|CARGO|RUSTUP|VOLTA)_HOME|(?:PYENV|RBENV|DOTNET)_ROOT|(?:NVM|ASDF|ASDF_DATA|MISE_DATA|DEVELOPER)_DIR|GOROOT',
);

/** The way to the user's ssh agent, keyring and services. */
const session = anyOf('SSH_AUTH_SOCK|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS');

/** What git and its credential helpers read. */
const git = anyOf('GIT_\\w+|GCM_\\w+|GH_\\w+|GITHUB_TOKEN|GITLAB_TOKEN|SSH_ASKPASS\\w*|GNUPGHOME');

const allowed = (...lists: RegExp[]): Variables =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => lists.some((list) => list.test(name))),
  ) as Variables;

export const runnerVariables = (): Variables => allowed(common, session, git);
export const deployVariables = (): Variables => allowed(common, session);
export const untrustedVariables = (): Variables => allowed(common);

/** A launcher gives its own environment, so the runner puts the collector's in its place. */
export function adoptVariables(variables: Variables): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}
