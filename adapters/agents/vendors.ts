// Where each CLI keeps a login, and how its owner gets one.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { shellWord } from '../../core/shell.ts';

export const vendors = {
  codex: {
    homeVariable: 'CODEX_HOME',
    usualHome: '~/.codex',
    credentials: 'auth.json',
    status: ['login', 'status'],
    login: 'codex login',
    install: 'npm install -g @openai/codex',
  },
  claude: {
    homeVariable: 'CLAUDE_CONFIG_DIR',
    usualHome: '~/.claude',
    credentials: '.credentials.json',
    status: ['auth', 'status'],
    login: 'claude auth login',
    install: 'npm install -g @anthropic-ai/claude-code',
  },
} as const;

export type Vendor = keyof typeof vendors;

/** Naming even its usual home would make Claude Code look under another name in the keychain. */
export const variablesFor = (vendor: Vendor, home: string): Record<string, string> =>
  resolve(home) === vendors[vendor].usualHome.replace('~', homedir) ? {} : { [vendors[vendor].homeVariable]: home };

/** To be pasted into a shell. The CLI's bare command would log in to its usual home instead. */
export function loginCommand(vendor: Vendor, home: string): string {
  const variables = Object.keys(variablesFor(vendor, home)).map((name) => `${name}=${shellWord(home)}`);
  return [...variables, vendors[vendor].login].join(' ');
}
