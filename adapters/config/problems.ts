// Turns what is wrong with a config into sentences that give the line, the key and the nearest valid name.
import { isMap, isNode, isPair, isScalar, isSeq, visit } from 'yaml';
import * as z from 'zod';
import { ConfigError, type ConfigFault } from './errors.ts';
import { suggest } from './nearest.ts';
import type { Source } from './source.ts';

export interface Problem {
  readonly path: readonly PropertyKey[];
  readonly message: string;
  readonly fault?: ConfigFault | undefined;
  /** Where in the text, if the path does not say. */
  readonly offset?: number | undefined;
}

const MISSING = 'is missing';
const EMPTY = 'is empty: give it a value or remove it';
const MAX_SHOWN = 20;

const shapes: Record<string, string> = { array: 'a list', object: 'a map', record: 'a map', string: 'a single value' };

const notOneOf = (given: unknown, valid: readonly unknown[]): string =>
  typeof given === 'string'
    ? `cannot be "${given}". ${suggest(given, valid.map(String))}`
    : `must be one of ${valid.join(', ')}`;

export const wording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'unrecognized_keys':
      // One line for each key; `problemsOf` takes them apart again.
      return issue.keys
        .map((key) => `is not a known key. ${suggest(key, Object.keys((issue.inst as z.ZodObject).shape))}`)
        .join('\n');
    case 'invalid_value':
      return notOneOf(issue.input, issue.values);
    case 'invalid_union':
      return issue.inst instanceof z.ZodDiscriminatedUnion
        ? notOneOf(Object(issue.input)[issue.inst.def.discriminator], issue['options'] as unknown[])
        : undefined;
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'invalid_type':
      return `must be ${shapes[issue.expected] ?? issue.expected}`;
    default:
      return undefined;
  }
};

const valueAt = (data: unknown, path: readonly PropertyKey[]): unknown =>
  path.reduce((value, key) => Object(value)[key], data);

export function problemsOf(issues: readonly z.core.$ZodIssue[], data: unknown): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const { path, message } = issue;
    if (issue.code === 'unrecognized_keys') {
      return message.split('\n').map((line, i) => ({ path: [...path, issue.keys[i] ?? ''], message: line }));
    }
    if (issue.code === 'custom') return [{ path, message, fault: issue.params?.['fault'] }];
    const value = valueAt(data, path);
    if (value === undefined) return [{ path, message: MISSING }];
    return [{ path, message: value === null ? EMPTY : message }];
  });
}

/** YAML's own errors, and keys given twice. */
export function syntaxProblems({ document }: Source): Problem[] {
  const problems: Problem[] = document.errors
    .slice(0, 1)
    .map(({ pos, message }) => ({ path: [], message: `is not valid YAML: ${message}`, offset: pos[0] }));
  visit(document, {
    Map(_, map, ancestors) {
      const seen = new Set<string>();
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        const name = String(key.value);
        if (seen.has(name) || name === '__proto__') {
          const path = [...ancestors.filter(isPair).map((pair) => String(pair.key)), name];
          const fault = accountDepth(path) === 1 ? 'accounts-duplicate' : undefined;
          problems.push({
            path,
            message: seen.has(name) ? 'is given twice' : 'is reserved',
            fault,
            offset: key.range?.[0],
          });
        }
        seen.add(name);
      }
    },
  });
  return problems;
}

/** How far below an agent's `accounts` the path goes, or -1 if it is elsewhere. */
const accountDepth = (path: Problem['path']): number =>
  path[0] === 'agents' && path[2] === 'accounts' ? path.length - 3 : -1;

function faultOf({ path, message, fault }: Problem): ConfigFault {
  if (fault) return fault;
  if (accountDepth(path) === 0 && message === MISSING) return 'accounts-missing';
  if (accountDepth(path) === 0 && message === EMPTY) return 'accounts-empty';
  return accountDepth(path) >= 0 ? 'accounts-malformed' : 'config-invalid';
}

/** The start of the deepest part of the path that the file has. */
function offsetOf({ document }: Source, path: Problem['path']): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}

export function refusal(file: string, source: Source, problems: readonly Problem[]): ConfigError {
  const lines = problems
    .slice(0, MAX_SHOWN)
    .map(({ path, message, offset }) => ({
      line: source.lineAt(offset ?? offsetOf(source, path)),
      sentence: `${z.core.toDotPath(path) || 'the file'} ${message}`,
    }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, sentence }) => `${file}, line ${line}: ${sentence}`);
  if (problems.length > MAX_SHOWN) lines.push(`and ${problems.length - MAX_SHOWN} more`);
  const faults = problems.map(faultOf);
  return new ConfigError(faults.find((fault) => fault !== 'config-invalid') ?? 'config-invalid', lines.join('\n'));
}
