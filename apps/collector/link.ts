import { readFileSync } from 'node:fs';
import { layoutOf, reachable, type Config } from '../../adapters/config/index.ts';
import { bracketed } from './http/server.ts';

/** Until the collector listens there is no port file, so this throws, and the delivery is tried again. */
const addressOf = ({ home, listen }: Config): string =>
  `http://${bracketed(reachable(listen.host))}:${readFileSync(layoutOf(home).port, 'utf8').trim()}`;

/** An item's page on the board. */
export const linkTo = (config: Config, id: string): string =>
  `${(config.notify?.board ?? addressOf(config)).replace(/\/$/, '')}/#/item/${encodeURIComponent(id)}`;
