// Loaded into a collector ahead of its own code, to tell the benchmark what the process has used.
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000, megabytes: process.memoryUsage.rss() / 1e6 });
});
process.channel.unref();
