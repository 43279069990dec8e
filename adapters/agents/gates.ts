// What a brief says of the gates, to an agent in a run or on the repair of a gate.
import type { Order } from '../../core/attempt/order.ts';

export interface GateBrief {
  readonly id: string;
  readonly argv: readonly string[];
  readonly protected: readonly string[];
  readonly canary?: readonly string[] | undefined;
}

const listed = (globs: readonly string[]): string => globs.map((glob) => `\`${glob}\``).join(', ');

export function aboutGates({ plan, mends }: Order, gates: readonly GateBrief[]): string[] {
  const gate = gates.find(({ id }) => id === (mends ?? plan?.phases[plan.current]?.gate));
  if (!gate) return [];
  const machinery = mends === undefined ? gates.flatMap((each) => each.protected) : gate.protected;
  const rule =
    mends === undefined
      ? `A change to any of these paths is refused whole: ${listed(machinery)}.`
      : `Its machinery is ${listed(machinery)}. Only what changes there reaches the runs that it blocks.`;
  return [
    `The gate "${gate.id}" runs \`${gate.argv.join(' ')}\`.`,
    machinery.length > 0 ? rule : '',
    mends !== undefined && gate.canary ? `A repair must pass \`${gate.canary.join(' ')}\`, and may not alter it.` : '',
  ];
}
