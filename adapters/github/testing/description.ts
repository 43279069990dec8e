// GitHub's published OpenAPI description, as a judge of requests and replies. Only operations in use are compiled.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'));

const options = { strict: false, validateSchema: false, validateFormats: false, code: { optimize: false } };
const exact = new Ajv(options);
const fromText = new Ajv({ ...options, coerceTypes: true });

/** With every reference followed. Ajv takes `nullable` only with a `type`, and not as adding to an `enum`. */
function inline(node) {
  if (Array.isArray(node)) return node.map(inline);
  if (node === null || typeof node !== 'object') return node;
  if (node.$ref)
    return inline(
      node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], description),
    );
  if (node.nullable === true && !node.type)
    return { anyOf: [{ enum: [null] }, inline({ ...node, nullable: undefined })] };
  if (node.nullable === true && node.enum?.includes(null) === false)
    return inline({ ...node, enum: [...node.enum, null] });
  const kept = Object.entries(node).filter(([key, value]) => key !== 'examples' && value !== undefined);
  return Object.fromEntries(kept.map(([key, value]) => [key, inline(value)]));
}

const blanks = { string: '', integer: 0, number: 0, boolean: false, array: [], object: {} };

/** Adds each required field that `given` lacks. A field that the description does not know is an error. */
function complete(schema, given) {
  if (given === null || (given === undefined && schema.nullable)) return null;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices && given === undefined) return complete(choices[0]);
  const value = given ?? (schema.enum ? schema.enum[0] : blanks[schema.type ?? 'object']);
  if (Array.isArray(value)) return value.map((entry) => complete(schema.items, entry));
  if (typeof value !== 'object' || !schema.properties) return value;
  const keys = new Set([...(schema.required ?? []), ...Object.keys(value).filter((key) => value[key] !== undefined)]);
  return Object.fromEntries(
    [...keys].map((key) => {
      if (!schema.properties[key]) throw new Error(`"${key}" is not a field of ${schema.title}.`);
      return [key, complete(schema.properties[key], value[key])];
    }),
  );
}

function insist(ajv, schema, value, what) {
  if (!ajv.validate(schema, value)) throw new Error(`${what}: ${ajv.errorsText()}`);
}

/**
 * Holds a reply that any operation can give to the description's shared parts: `Not modified`, the basic error, and
 * the rate-limit headers, which it spells with one more dash than they are sent with.
 */
export function common({ status, headers = {}, body }) {
  const { responses, headers: described } = description.components;
  const name = { 304: 'not_modified', 401: 'requires_authentication', 403: 'forbidden', 429: 'forbidden' }[status];
  const schema = inline(responses[name]).content?.['application/json'].schema;
  if (schema || body !== undefined) insist(exact, schema ?? false, schema && complete(schema, body), `A ${status}`);
  for (const [header, value] of Object.entries(headers).filter(([key]) => key.startsWith('x-ratelimit-'))) {
    insist(fromText, described[header.replace('ratelimit', 'rate-limit')]?.schema ?? false, value, header);
  }
  return { status, headers, body };
}

const operations = new Map();

/** For a route such as `GET /repos/{owner}/{repo}`. Both methods throw where the description is not met. */
export function operation(route) {
  if (operations.has(route)) return operations.get(route);
  const [method, path] = route.split(' ');
  const { parameters = [], requestBody, responses } = inline(description.paths[path][method.toLowerCase()]);
  const inUrl = {
    type: 'object',
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
  const inBody = requestBody && { ...requestBody.content['application/json'].schema, additionalProperties: false };
  const judge = {
    request(inputs, body) {
      insist(fromText, inUrl, inputs, `The parameters of ${route}`);
      if (inBody || body !== undefined) insist(exact, inBody ?? false, body, `The body of ${route}`);
    },
    reply(status, given) {
      if (!responses[status]) throw new Error(`${route} never answers ${status}.`);
      const { schema } = responses[status].content['application/json'];
      const body = complete(schema, given);
      insist(exact, schema, body, `The reply to ${route}`);
      return body;
    },
  };
  return operations.set(route, judge).get(route);
}
