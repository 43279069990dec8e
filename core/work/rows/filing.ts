// How an item arrives.
import type { WorkRow } from '../states.ts';
import { amend, dispatch, file, markHistorical, resolveAsImported } from '../updates/filing.ts';
import { adoptChange } from '../updates/judging.ts';

export const filingRows: WorkRow[] = [
  { from: 'unfiled', on: 'file', if: ['isIntent', 'isIdea'], to: 'idea', update: file },
  { from: 'unfiled', on: 'file', if: ['isIntent'], to: 'planned', update: file },
  { from: 'unfiled', on: 'file', if: ['filedWhole'], to: 'queued', update: file },
  { from: 'unfiled', on: 'file', to: 'filed', update: file },
  { from: 'unfiled', on: 'handed-over', to: 'queued', update: [file, adoptChange] },
  { from: 'filed', on: 'dispatch', if: ['notHistorical', 'noGaps', 'unmonitored'], to: 'queued', update: dispatch },

  {
    from: 'unfiled',
    on: 'import',
    if: ['wasResolved'],
    to: 'resolved',
    update: [file, markHistorical, resolveAsImported],
  },
  { from: 'unfiled', on: 'import', to: 'filed', update: [file, markHistorical] },
  { from: 'any', on: 'amend', update: amend },
];
