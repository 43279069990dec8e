// Usage: unshare --net node offline.mjs SOCKET PORT COMMAND...
// Runs COMMAND in a network that has nothing but loopback, where PORT leads to the mock provider's Unix socket.
import { execFileSync, spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, program, ...args] = process.argv.slice(2);
execFileSync('ip', ['link', 'set', 'lo', 'up'], { env: { PATH: '/usr/sbin:/sbin:/usr/bin:/bin' } });

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () => {
  spawn(program, args, { stdio: 'inherit' }).on('exit', (code, signal) =>
    signal ? process.kill(process.pid, signal) : process.exit(code),
  );
});
