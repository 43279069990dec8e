import { expect, test } from 'vitest';
import * as z from 'zod';
import { agentRoles } from '../../core/attempt/index.ts';
import { validate } from './answer.ts';
import { outputSchema, parseOutput } from './schema.ts';

function expectStrict({ type, anyOf, items, properties, required, additionalProperties, ...others }) {
  expect(Object.keys(others).filter((keyword) => keyword !== 'enum')).toEqual([]);
  if (anyOf) return anyOf.forEach(expectStrict);
  expect(['object', 'array', 'string', 'number', 'boolean', 'null']).toContain(type);
  if (type === 'array') expectStrict(items);
  if (type !== 'object') return;
  expect([required, additionalProperties]).toEqual([Object.keys(properties), false]);
  Object.values(properties).forEach(expectStrict);
}

test.each(agentRoles)("the %s's schema keeps to what strict structured output allows", (role) => {
  expect(outputSchema(role).type).toBe('object');
  expectStrict(outputSchema(role));
});

test.each([
  ['fixer', { outcome: 'needs-input', summary: 'Which?' }],
  ['reviewer', { verdict: 'approved', commit: 'c', findings: [] }],
  ['operator', { decision: 'direct' }],
  ['operator', { decision: 'needs-human', question: 'Which?', reason: 'Unclear' }],
  ['operator', { decision: 'split', children: [{ key: 'a', title: 'A', description: '', after: [] }] }],
  ['planner', { outcome: 'needs-input', question: 'Which?' }],
  ['planner', { outcome: 'planned', title: 'T', description: 'D', acceptance: ['A'] }],
  ['inspector', { report: 'R' }],
  ['researcher', { report: 'R' }],
])('a %s can say %j, with null for the other keys', (role, result) => {
  const schema = outputSchema(role);
  const said = { ...Object.fromEntries(schema.required.map((key) => [key, null])), ...result };
  expect(z.fromJSONSchema(schema).safeParse(said).error).toBeUndefined();
  expect(validate(role, parseOutput(JSON.stringify(said)))).toStrictEqual({ ok: true, result });
});

test("null does not satisfy a key that the answer's variant needs", () => {
  expect(validate('operator', parseOutput('{"decision":"split","children":null}')).ok).toBe(false);
});
