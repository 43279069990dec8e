/** A longer word is known by its start. PostgreSQL indexes none of more than 2,046 bytes. */
const WORD = /([\p{L}\p{M}\p{N}]{1,200})[\p{L}\p{M}\p{N}]*/gu;

/** The distinct words of a text. Indexing and searching both use it, so every database agrees on what a word is. */
export function wordsOf(text: string): string[] {
  // Going through upper case makes ß equal ss. Lower case then picks a sigma by its place in the word, so that is undone.
  const folded = text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');
  return [...new Set(Array.from(folded.matchAll(WORD), (match) => match[1]!))];
}
