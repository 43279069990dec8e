import type { Rule } from './confinement.ts';

// In a profile the last matching rule wins. Paths arrive as parameters, so none can be read as profile text.
const opening = [
  '(version 1)',
  '(allow default)',
  '(deny file-write*)',
  '(allow file-write* (subpath "/dev"))',
  '(deny process-info* signal)',
  '(allow process-info* signal (target same-sandbox))',
  '(deny appleevent-send lsopen job-creation)',
  '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
];

// A hidden folder keeps its metadata: resolving the path of a workspace inside it needs that.
const clauses = {
  hidden: (path) => `(deny file-read-data file-write* ${path}) (deny network-outbound (remote unix-socket ${path}))`,
  readable: (path) => `(allow file-read-data ${path}) (deny file-write* ${path})`,
  writable: (path) =>
    `(allow file-read-data file-write* ${path}) (allow network-outbound (remote unix-socket ${path}))`,
} satisfies Record<Rule['access'], (path: string) => string>;

export const seatbelt = (rules: readonly Rule[]): string[] => [
  '/usr/bin/sandbox-exec',
  ...rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]),
  '-p',
  [...opening, ...rules.map(({ access }, index) => clauses[access](`(subpath (param "P${index}"))`))].join('\n'),
  // Here a hidden file is forbidden, and git gives up on a config file that it may not read.
  '/usr/bin/env',
  'GIT_CONFIG_GLOBAL=/dev/null',
];
