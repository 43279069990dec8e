// Loaded into a built program from outside, with `node --import tripwire.mjs?traps=FOLDER`. Pawl has no such switch.
//
// It names each moment at which the program touches the world: `collector after commit claim`, `runner before write
// report.json`. If the folder holds a file of that name, the file is removed and the program gets SIGKILL there.
// A file that lists further moments, one a line, only arms the next of them.
//
//   commit EVENT         an event goes into SQLite; "before" is inside the open transaction
//   acknowledge EFFECT   an effect leaves the outbox, likewise
//   write FILE           a file is put in place, by its name, with a random id spelt `ID`
//   start PROGRAM        by its name without `.js` or `.sh`; git with its verb, as in `git push`
//   end PROGRAM          it has exited, and its parent has yet to hear ("after" only)
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { basename, join } from 'node:path';

const traps = new URL(import.meta.url).searchParams.get('traps');
const who = basename(process.argv[1]) === 'runner.js' ? 'runner' : 'collector';

function reach(when, what) {
  const trap = join(traps, `${who} ${when} ${what}`);
  if (!fs.existsSync(trap)) return;
  const [next, ...later] = fs.readFileSync(trap, 'utf8').split('\n');
  fs.rmSync(trap, { force: true });
  if (next) fs.writeFileSync(join(traps, next), later.join('\n'));
  else process.kill(process.pid, 'SIGKILL');
}

function around(what, act) {
  reach('before', what);
  const result = act();
  if (result instanceof Promise) return result.then((value) => (reach('after', what), value));
  reach('after', what);
  return result;
}

function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...args) {
    return wrapper.call(this, original.bind(this), ...args);
  };
}

const writing = (file) => `write ${basename(file).replace(/^[\da-f-]{36}/, 'ID')}`;
wrap(fs, 'renameSync', (rename, from, to) => around(writing(to), () => rename(from, to)));
wrap(fs.promises, 'link', (link, from, to) => around(writing(to), () => link(from, to)));
wrap(fs.promises, 'writeFile', (write, file, ...rest) => around(writing(file), () => write(file, ...rest)));

function nameOf(program, args) {
  // The runner starts each command through a shell: `sh -c GATE sh PROGRAM …`.
  if (args[0] === '-c' && args[2] === 'sh') return nameOf(args[3], args.slice(4));
  if (program === 'git') return `git ${args.find((word, at) => !word.startsWith('-') && !/^-c$/i.test(args[at - 1]))}`;
  return basename(program === process.execPath ? args[0] : program).replace(/\.(js|sh)$/, '');
}

wrap(childProcess, 'spawn', (spawn, program, args, options) => {
  const name = nameOf(program, args);
  const words = name === 'runner' ? ['--import', import.meta.url, ...args] : args;
  return around(`start ${name}`, () => spawn(program, words, options)).on('exit', () => reach('after', `end ${name}`));
});
syncBuiltinESMExports();

/** Temporary triggers belong to this connection, and leave the file as it is. */
function watchStore(connection, written) {
  connection.function('reach', (what) => void (reach('before', what), written.push(what)));
  connection.exec(`
    create temp trigger committing after insert on history begin select reach('commit ' || (new.event ->> 'type')); end;
    create temp trigger acknowledging after delete on outbox begin select reach('acknowledge ' || (old.effect ->> 'type')); end;`);
}

if (who === 'collector') {
  const Database = createRequire(import.meta.url)('better-sqlite3');
  const watched = new WeakMap();
  wrap(Database.prototype, 'transaction', function (transaction, work) {
    const { immediate } = transaction(work);
    const run = (...args) => {
      if (!watched.has(this) && this.pragma('table_info(outbox)').length > 0) {
        watchStore(this, watched.set(this, []).get(this));
      }
      const result = immediate(...args);
      for (const what of watched.get(this)?.splice(0) ?? []) reach('after', what);
      return result;
    };
    return Object.assign(run, { immediate: run });
  });
}
