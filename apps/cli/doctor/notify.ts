import { addressOf } from '../../../adapters/notify/index.ts';
import { webhookOf } from '../../collector/notify.ts';
import type { Edge } from './check.ts';

/** Nothing is sent, since people would read it. */
export const notifications: Edge = ({ notify }) => {
  if (!notify) return [];
  function run(): string {
    addressOf(webhookOf(notify!));
    return "The webhook's address can be read. Nothing was sent.";
  }
  return [{ name: 'notify', mend: "Put the webhook's URL in the file that `notify.urlFile` names.", run }];
};
