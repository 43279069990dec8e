import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sendHistory } from './send.ts';
import { manifestOf, readHistory, readManifest } from './source.ts';

const clean = readFileSync(new URL('fixtures/history.jsonl', import.meta.url), 'utf8');
const manifest = (text) => manifestOf(Buffer.from(text), 'support', {});
const read = (text, expected = manifest(text)) => readHistory(Buffer.from(text), expected, {});
const rowsOf = (text) => read(text).map(({ row }) => row);

test.each([
  ['a byte-order mark', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['blank lines', `\n${clean.replaceAll('\n', '\n \t\n')}`],
  ['no last line end', clean.trim()],
])('%s changes nothing', (_, text) => expect(rowsOf(text)).toEqual(rowsOf(clean)));

test.each([
  [clean.replace('"H-2",', '"H-2"'), /^line 2: is not valid JSON/],
  [`\n\n[1]\n${clean}`, /^line 3: must be a JSON object$/],
  [clean.replace('"verbatim"', '"quote"'), /^line 1: verbatim is missing$/],
  [clean.replace('"H-2"', '"H-1"'), /^line 2: id "H-1" is a duplicate of line 1$/],
  [clean.replace('"H-1"', '".."'), /^line 1: id must be 1 to 128/],
  [clean.replace('"repeat_of":"H-3"', '"repeat_of":"H-9"'), /^line 2: repeat_of "H-9"/],
  [clean.replace('"open"', '"constructor"'), /^line 3: resolution_status "constructor" is unknown/],
  [clean.replace('{', `{"more":${'['.repeat(50_000)}${']'.repeat(50_000)},`), /^line 1: nests more than 16 deep$/],
  ['\n', /no rows/],
  ['id,date\n'.repeat(25), /^No row can be read.*JSON Lines[^]*\nand 6 more$/],
  [Buffer.from(clean, 'latin1'), /not UTF-8/],
])('a bad file is refused with its line (%#)', (text, problem) => expect(() => manifest(text)).toThrow(problem));

test('the manifest must match in count and in digest', () => {
  expect(() => read(clean, { ...manifest(clean), rows: 4 })).toThrow('has 3 rows, and the manifest says 4');
  expect(() => read(clean.replace('42.50', '24.50'), manifest(clean))).toThrow('SHA-256');
  const saved = JSON.stringify({ ...manifest(clean), sha256: manifest(clean).sha256.toUpperCase() });
  expect(readManifest(Buffer.from(`\uFEFF${saved}\r\n`))).toEqual(manifest(clean));
  expect(() => readManifest(Buffer.from('{"source":"x","rows":3}'))).toThrow('manifest: sha256 is missing');
});

test('rows go out in batches bounded by count and by size', async () => {
  const [row] = rowsOf(clean);
  const lines = Array.from({ length: 450 }, (_, n) => ({
    number: n + 1,
    row: { ...row, id: `r${n}`, verbatim: 'x'.repeat(n < 3 ? 200_000 : 1) },
  }));
  const progress = [];
  const post = async (_, { rows }) => ({ results: rows.map(({ id }) => ({ id, outcome: 'created' })) });
  await sendHistory(lines, { source: 's', dryRun: true, post, onProgress: (done) => progress.push(done) });
  expect(progress).toEqual([3, 203, 403, 450]);
});
