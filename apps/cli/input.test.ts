import { expect, test } from 'vitest';
import * as z from 'zod';
import { readInput, usageOf } from './input.ts';

const schema = z.toJSONSchema(
  z.object({
    plain: z.boolean().optional(),
    text: z.string(),
    maxTurns: z.number().int().nullable().optional(),
    rung: z.enum(['ask', 'act']).optional(),
    after: z.array(z.string()).optional(),
    selection: z.object({ cli: z.string() }).optional(),
  }),
  { io: 'input' },
);

test('the usage comes from the schema', () => {
  expect(usageOf(schema)).toBe(
    '[--plain] --text TEXT [--max-turns N] [--rung ask|act] [--after ITEM…] [--selection JSON]',
  );
});

test.each([
  [['--text', '42', '--max-turns=3', '--plain'], { text: '42', maxTurns: 3, plain: true }],
  [['text=a=b\nc', 'maxTurns=3', 'plain=false'], { text: 'a=b\nc', maxTurns: 3, plain: false }],
  [['yes'], { text: 'yes' }],
  [['x=1 is the right answer'], { text: 'x=1 is the right answer' }],
  [['--text', '--plain'], { text: '--plain' }],
  [
    ['t', '--after', 'a', 'after=b', '--selection', '{"cli":"x"}'],
    { text: 't', after: ['a', 'b'], selection: { cli: 'x' } },
  ],
])('%j is read', (words, input) => expect(readInput(words, schema)).toEqual(input));

test.each([
  [[], '--text is needed'],
  [['--text'], '--text needs a value'],
  [['--txet', 'a'], 'Did you mean "text"?'],
  [['txet=a'], 'Did you mean "text"?'],
  [['two', 'words'], 'Put quotes around'],
  [['t', '--max-turns', 'many'], '--max-turns takes a value of type integer'],
])('%j is bad usage', (words, message) => {
  expect(() => readInput(words, schema)).toThrow(
    expect.objectContaining({ exitCode: 2, message: expect.stringContaining(message) }),
  );
});
