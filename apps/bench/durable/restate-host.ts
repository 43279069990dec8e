// Restate's server and the service that it calls, in the working folder. It must be started with no network but loopback.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import { peer } from '../peers.ts';
import { effects, workflow } from './contender.ts';

interface Context {
  run<T>(name: string, step: () => T): Promise<T>;
}

interface Sdk {
  service(definition: { name: string; handlers: Record<string, (context: Context) => Promise<unknown>> }): unknown;
  createEndpointHandler(options: { services: unknown[]; logger(): void }): () => void;
}

/** Its log is synced by default. One partition shares each sync among the most steps. */
const settings = `
  node-name = "node"
  listen-mode = "unix"
  advertised-host = "127.0.0.1"
  disable-telemetry = true
  disable-prometheus = true
  default-num-partitions = 1
  log-filter = "error,octocrab=off"
`;

/** The effects are counted in this process, so each answer carries those that have not yet been reported. */
async function lap(context: Context): Promise<object> {
  const job = await workflow((name, step) => context.run(name, step));
  const { count } = effects;
  effects.count = 0;
  return { job, count };
}

// The SDK needs this, and Node 20 lacks it.
(Promise as { withResolvers?: () => object }).withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};

const [program, port] = process.argv.slice(2);
const sdk = peer<Sdk>('@restatedev/restate-sdk');
const services = [sdk.service({ name: 'lifecycle', handlers: { lap } })];
createServer(sdk.createEndpointHandler({ services, logger() {} })).listen(Number(port), '127.0.0.1');

writeFileSync('restate.toml', settings);
const flags = ['--config-file', 'restate.toml', '--base-dir', process.cwd(), '--no-logo'];
spawn(program!, flags, { stdio: 'inherit' }).on('exit', () => process.exit(1));
