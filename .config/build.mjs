// Builds `dist`: the library file by file, with its types, and each program as a bundle that starts fast.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { build as buildPage } from 'vite';

const programs = { pawl: 'apps/cli/main.ts', runner: 'apps/runner/main.ts' };

rmSync('dist', { recursive: true, force: true });
execFileSync('node_modules/.bin/tsc', ['--project', '.config/tsconfig.lib.json', '--noCheck'], { stdio: 'inherit' });

for (const [name, input] of Object.entries(programs).filter(([, path]) => existsSync(path))) {
  await build({
    input: { [name]: input },
    platform: 'node',
    checks: { ineffectiveChunkOptimization: false },
    external: ['better-sqlite3', '@viz-js/viz'],
    output: {
      dir: 'dist/bin',
      chunkFileNames: `${name}-[name]-[hash].js`,
      // As modules, they would wait for Node's module loader, and for the lazy parts of each built-in that they import.
      format: 'cjs',
      strict: true,
      comments: { jsdoc: false, annotation: false },
    },
  });
  chmodSync(`dist/bin/${name}.js`, 0o755);
}
writeFileSync('dist/bin/package.json', '{ "type": "commonjs" }\n');

// The page's policy allows no inline script or data, so nothing is inlined. Tests must not turn it into a debug build.
process.env.NODE_ENV = 'production';
await buildPage({
  root: 'apps/web',
  configFile: false,
  logLevel: 'error',
  build: { outDir: '../../dist/web', target: 'es2023', assetsInlineLimit: 0, reportCompressedSize: false },
});
