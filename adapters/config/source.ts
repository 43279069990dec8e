import { type Document, LineCounter, parseDocument } from 'yaml';

export interface Source {
  readonly document: Document.Parsed;
  readonly lineAt: (offset: number) => number;
}

/** Every scalar stays the text that was typed, so `[sleep, 1.10]` and `[true]` are commands. The schema gives types. */
export function parseSource(text: string): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line };
}
