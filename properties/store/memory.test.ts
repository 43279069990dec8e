import { beforeEach } from 'vitest';
import { memoryJournal } from '../../adapters/memory/index.ts';
import { journalSuite } from './testing/journal.ts';

const at = { store: memoryJournal(), reopen: () => {} };
beforeEach(() => void (at.store = memoryJournal()));
journalSuite(at);
