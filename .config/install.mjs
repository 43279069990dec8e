// Lets `npm start` and `npm test` work on a fresh clone: installs and builds whatever is missing or stale.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const npm = (...args) => execFileSync('npm', args, { stdio: 'inherit' });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies. Where SQLite has no prebuilt binary, it compiles for a minute or two.');
  npm('ci', '--no-audit', '--no-fund');
} else if (changedAt('dist/bin/pawl.js') === 0) {
  npm('run', 'build');
}
