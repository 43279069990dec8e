// Tells the owner when an item starts to need a person. The order is stored with the commit, so a restart loses none.
import { readText, type Config } from '../../adapters/config/index.ts';
import { notify, type Notification, type Webhook } from '../../adapters/notify/index.ts';
import { desk } from '../../core/desk/index.ts';
import type { Change, Handler, Observer } from '../../core/engine/index.ts';
import type { Command } from '../../core/machine/index.ts';
import type { Edges, Hub } from './hub.ts';
import { linkTo } from './link.ts';

type Order = Omit<Notification, 'link'>;

export const webhookOf = ({ url, urlFile, format }: NonNullable<Config['notify']>): Webhook => ({
  url: url ?? readText(urlFile!).trim(),
  format,
});

export function notifier({ settings }: Edges, tables: Hub['tables']): Observer {
  function commands({ before, stream: { machine, snapshot, revision }, entry }: Change): Command[] {
    const { hosted, view } = tables.get(machine)!;
    const starts = hosted.listing?.(snapshot).attention && (revision === 1 || !hosted.listing(before).attention);
    if (!starts || !view || !settings.current().notify) return [];
    const viewer = {
      actor: 'owner',
      at: entry.event.at,
      policy: settings.policy(),
      desk: desk.initial.context,
      detail: false,
    };
    const { id, kind, title, priority, display } = view(snapshot, revision, viewer);
    const data: Order = { id, kind, title, priority, revision, label: display.label, explanation: display.explanation };
    return [{ target: 'notify', type: 'notify', data }];
  }

  const handler: Handler<Order> = {
    retries: 8,
    timeoutMs: 15_000,
    async run(order, { key, signal }) {
      const config = settings.current();
      if (!config.notify) return;
      const link = linkTo(config, order.id);
      await notify(webhookOf(config.notify), { ...order, link }, { key, signal });
    },
  };
  return { commands, handlers: { notify: handler } };
}
