// Trying a probe before keeping it. It needs no collector, and touches nothing in the home.
import type { Command } from 'commander';
import { loadConfig } from '../../adapters/config/index.ts';
import { observe, unknownRepository } from '../../adapters/monitors/index.ts';
import { lensOf, runProbe } from '../collector/monitors/source.ts';
import { badUsage } from './failure.ts';
import { globalsOf } from './globals.ts';
import { interruption } from './interruption.ts';
import { occurrence } from './signals.ts';
import { indent, report } from './terminal.ts';

export async function tryProbe(command: Command, name: string, argv: string[]): Promise<void> {
  const globals = globalsOf(command);
  const config = loadConfig(globals.config);
  const probes = config.monitors.filter((monitor) => monitor.kind === 'probe');
  const configured = probes.find(({ id }) => id === name);
  if (!configured)
    throw badUsage(
      `The config has no probe "${name}".`,
      `Its probes: ${probes.map(({ id }) => id).join(', ') || 'none'}.`,
    );

  const monitor = argv.length > 0 ? { ...configured, url: undefined, argv } : configured;
  const { reports } = await runProbe(config, monitor, interruption());
  const lens = lensOf(config, monitor, { repository: unknownRepository, userKey: '' });
  const signals = reports
    .map((found) => observe(found, lens))
    .map(({ fingerprint, observation }) => ({ fingerprint, ...observation, user: null }));
  report(
    globals,
    { signals },
    () =>
      signals
        .map((seen) => `${seen.fingerprint}  severity ${seen.severity}\n${indent(occurrence(seen))}`)
        .join('\n\n') || 'It would raise nothing.',
  );
}
