// The types of incident. This module imports nothing, so that a client can suggest a type as the collector would.

export interface IncidentType {
  readonly id: string;
  readonly label: string;
  readonly keywords: readonly string[];
  readonly categories: readonly string[];
  /** The ids of imported rows that take this type, whatever their category. */
  readonly rows?: readonly string[] | undefined;
}

const type = (id: string, label: string, category: string, keywords: string): IncidentType => ({
  id,
  label,
  keywords: keywords.split(', '),
  categories: [category],
});

export const builtInTaxonomy: readonly IncidentType[] = [
  type('bug', 'Bug', 'defect', 'bug, crash, error, exception, wrong, broken, fails, regression'),
  type('outage', 'Outage', 'availability', 'outage, is down, unreachable, unavailable, 502, 503, 504'),
  type('performance', 'Performance', 'performance', 'slow, latency, timeout, memory, leak, cpu'),
  type('security', 'Security', 'security', 'security, vulnerability, cve, xss, injection, exposed'),
  type('data', 'Data', 'data', 'corrupt, corrupted, duplicate, inconsistent, migration'),
  type('maintenance', 'Maintenance', 'maintenance', 'upgrade, dependency, deprecated, flaky, cleanup'),
];

const words = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

/** The type with the most keywords in the text. A tie, or no match at all, goes to the earlier type. */
export function suggestType<T extends Pick<IncidentType, 'keywords'>>(
  types: readonly T[],
  text: string,
): T | undefined {
  const said = words(text);
  const score = ({ keywords }: T): number => keywords.filter((keyword) => said.includes(words(keyword))).length;
  return types.toSorted((a, b) => score(b) - score(a))[0];
}
