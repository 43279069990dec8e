// Text that Pawl did not write (a monitor's, an agent's) is shown only through these, wherever it goes.

/* oxlint-disable no-control-regex -- control characters are the subject */
const lineBreaks = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
const escapeSequences = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
/** Controls other than tab and newline, marks that reorder a line or have no width, and the invisible alphabets. */
const hidden = /[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e01ef}]/gu;

/** Leaves text that a terminal only displays, and in which a model reads nothing that a person cannot see. */
export const stripControls = (text: string): string =>
  text.replace(lineBreaks, '\n').replace(escapeSequences, '').replace(hidden, '');

export const oneLine = (text: string): string => stripControls(text).replace(/\s+/g, ' ').trim();

/** Every line inside starts with a bar, so no text can end the frame or pass for what lies outside it. */
export function frame(label: string, text: string): string {
  const lines = stripControls(text).trimEnd().split('\n');
  return [`┌─ ${oneLine(label)}`, ...lines.map((line) => `│ ${line}`), '└─'].join('\n');
}

/** The frame for what came from production. */
export const frameUntrusted = (text: string): string => frame('Untrusted text from production', text);
