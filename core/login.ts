/** The header for a login in a URL, which an HTTP client would otherwise drop without a word. */
export function basicLogin({ username, password }: { username: string; password: string }): Record<string, string> {
  if (username === '' && password === '') return {};
  // A URL holds only ASCII, and each escape in it is one byte.
  const bytes = `${username}:${password}`.replaceAll(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return { authorization: `Basic ${btoa(bytes)}` };
}
