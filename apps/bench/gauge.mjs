// Loaded into a program ahead of its own code, to tell the benchmark what it has used: when asked, and as it exits.
import { readFileSync } from 'node:fs';

function tell() {
  const { user, system } = process.cpuUsage();
  // On Linux, `maxRSS` starts at the parent's size.
  const peakKib =
    process.platform === 'linux'
      ? /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
      : process.resourceUsage().maxRSS;
  const megabytes = process.memoryUsage.rss() / 1e6;
  process.send({ cpuMs: (user + system) / 1000, megabytes, peakMegabytes: (peakKib * 1024) / 1e6 });
}

process.on('message', tell).on('exit', () => process.connected && tell());
process.channel.unref();
