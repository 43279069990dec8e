import type { Observation } from './observation.ts';

/** One occurrence, with its message last. All of it is production text, and must be framed. */
export const occurrenceText = ({ level, name, release, component, frames, message }: Observation): string =>
  [
    `${level} ${name}`,
    release && `release ${release}`,
    component && `component ${component}`,
    ...frames.map((frame) => `at ${frame.function ?? '?'} (${frame.file}:${frame.line ?? '?'})`),
    message,
  ]
    .filter(Boolean)
    .join('\n');
