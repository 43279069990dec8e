import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** What a confined command may touch. All else is read-only. Where paths nest, the innermost decides. */
export interface Confinement {
  readonly hidden: readonly string[];
  readonly readable: readonly string[];
  readonly writable: readonly string[];
}

export interface Rule {
  readonly path: string;
  readonly access: keyof Confinement;
}

const logins = [
  '.ssh',
  '.gnupg',
  '.netrc',
  '.git-credentials',
  '.gitconfig',
  '.git-credential-cache',
  '.cache/git/credential',
  '.codex',
  '.claude',
  '.claude.json',
  '.aws',
  '.azure',
  '.kube',
  '.docker',
  '.gem/credentials',
  '.bundle/config',
  '.password-store',
  '.pgpass',
  '.my.cnf',
  '.vault-token',
  '.terraform.d/credentials.tfrc.json',
  '.local/share/keyrings',
  '.local/state/pawl',
  'Library/Keychains',
];

/** These also say which registry to use, so each is hidden only if it holds a credential. */
const registrySettings = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  '.bunfig.toml',
  '.config/pnpm/rc',
  '.config/pip/pip.conf',
  '.pip/pip.conf',
  '.config/uv/uv.toml',
  '.config/pypoetry/auth.toml',
  '.pypirc',
  '.composer/auth.json',
  '.config/composer/auth.json',
  '.m2/settings.xml',
  '.gradle/gradle.properties',
];

const holdsCredential = (file: string): boolean =>
  existsSync(file) && /auth(?!or)|token|passw|secret|:\/\/[^\s/]+@/i.test(readFileSync(file, 'utf8'));

const configuredLogins = ['git', 'gh', 'glab-cli', 'hub', 'gcloud'];

/** Each names a place where credentials are kept instead of the usual one. */
const movedBy = ['SSH_AUTH_SOCK', 'XDG_RUNTIME_DIR', 'GIT_CONFIG_GLOBAL', 'GH_CONFIG_DIR', 'GNUPGHOME'];

/** Through any of these, a command could have another started outside the sandbox. */
const serviceSockets = ['/run/dbus', '/run/systemd/private', '/run/podman', '/run/screen', '/var/run/docker.sock'];

/** Where the user's credentials are kept, and the sockets that would use them on request. */
function credentials(): string[] {
  const configFolders = [join(homedir(), '.config'), process.env['XDG_CONFIG_HOME'] || []].flat();
  const cargoFolders = [join(homedir(), '.cargo'), process.env['CARGO_HOME'] || []].flat();
  const sessions = readdirSync('/tmp').filter((name) => /^(?:ssh-|tmux-|com\.apple\.launchd\.|\.X11-unix)/.test(name));
  return [
    ...logins.map((path) => join(homedir(), path)),
    ...registrySettings.map((path) => join(homedir(), path)).filter(holdsCredential),
    ...configFolders.flatMap((folder) => configuredLogins.map((name) => join(folder, name))),
    ...cargoFolders.flatMap((folder) => [join(folder, 'credentials'), join(folder, 'credentials.toml')]),
    ...sessions.map((name) => join('/tmp', name)),
    ...serviceSockets,
    `/run/user/${process.getuid?.()}`,
    ...movedBy.flatMap((variable) => process.env[variable] || []),
  ];
}

/** The caller's paths and the standard ones, with links resolved, outermost first. Of equals, the strictest is last. */
export function rulesOf({ hidden, readable, writable }: Confinement): Rule[] {
  const rules = (access: Rule['access'], paths: readonly string[]): Rule[] =>
    paths.filter((path) => existsSync(path)).map((path) => ({ path: realpathSync(path), access }));
  return [
    ...rules('writable', ['/tmp', '/var/tmp', tmpdir(), ...writable]),
    ...rules('readable', readable),
    ...rules('hidden', [...credentials(), ...hidden]),
  ]
    .filter(({ path }) => !path.startsWith('/dev/'))
    .sort((a, b) => a.path.length - b.path.length);
}

/** Some version managers, such as fnm, put their tools on `PATH` through a link in a folder that is hidden. */
export const resolvedPath = (): string =>
  process.env['PATH']
    ?.split(':')
    .map((entry) => (isAbsolute(entry) && existsSync(entry) ? realpathSync(entry) : entry))
    .join(':') ?? '/usr/bin:/bin';

/** What tools need inside. The user's own package caches are read-only there, so all are sent to one folder. */
export const sandboxVariables = (folder: string): Record<string, string> => ({
  PATH: resolvedPath(),
  XDG_CACHE_HOME: folder,
  npm_config_cache: join(folder, 'npm'),
  npm_package_config_node_gyp_devdir: join(folder, 'node-gyp'),
  PNPM_HOME: join(folder, 'pnpm'),
  YARN_GLOBAL_FOLDER: join(folder, 'yarn'),
  BUN_INSTALL_CACHE_DIR: join(folder, 'bun'),
  PIP_CACHE_DIR: join(folder, 'pip'),
  CARGO_HOME: join(folder, 'cargo'),
  GOCACHE: join(folder, 'go-build'),
  GOMODCACHE: join(folder, 'go'),
  GRADLE_USER_HOME: join(folder, 'gradle'),
});
