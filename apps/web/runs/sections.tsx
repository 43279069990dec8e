// A run's own part of its page. Its attempts, its actions and how it ended are shown as any item's are.
import parse from 'parse-diff';
import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { words } from '../format.ts';
import { FileDiff } from '../item/diff.tsx';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Hash, Section } from '../ui/facts.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Moment } from '../ui/time.tsx';

type Run = NonNullable<Item['run']>;

export function RunProgress({ item: { id, run } }: { item: Item }): ReactNode {
  if (!run) return null;
  return (
    <>
      {run.proposals.toReversed().map((proposal) => (
        <Proposal key={proposal.number} item={id} {...proposal} />
      ))}
      <Phases {...run} />
      <Supervision item={id} {...run} />
    </>
  );
}

function Proposal({
  item,
  number,
  why,
  voids,
  diff = '',
  decision,
}: Run['proposals'][number] & { item: string }): ReactNode {
  return (
    <Section title={`Proposal ${number}`}>
      <Markdown text={why} />
      <Facts>
        <Fact name="Voids">{oneLine(voids.join(', ')) || 'No checkpoint'}</Fact>
        <Fact name="Decision">
          {decision && (
            <>
              {words(decision.kind)}, <Moment at={decision.at} />
            </>
          )}
        </Fact>
        <Fact name="Feedback">{decision?.text && <Markdown text={decision.text} />}</Fact>
      </Facts>
      {parse(diff).map((file) => (
        <FileDiff
          key={String(decision !== null)}
          file={{ ...file, from: `plan ${number}`, to: `plan ${number}` }}
          folded={decision !== null}
          item={item}
          commit=""
          revisable={false}
        />
      ))}
    </Section>
  );
}

function Phases({ phases }: Run): ReactNode {
  return (
    <Section title="Phases">
      <Facts>
        {phases.map(({ name, brief, gate, checkpoint }, index) => (
          <Fact key={index} name={`${index + 1}. ${oneLine(name)}`}>
            <span className="line">
              <span>
                Gate <code>{gate}</code>
              </span>
              {checkpoint && <Badge tone="good" label="Passed" />}
              {checkpoint && <Hash commit={checkpoint.commit} />}
            </span>
            <Markdown text={brief} />
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}

function Supervision({
  item,
  holder,
  generation,
  epoch,
  budget,
  incident,
  artifact,
}: Run & { item: string }): ReactNode {
  return (
    <Section title="Supervision">
      <Facts>
        <Fact name="Held by">{holder ? <a href={itemLink(item, 'attempts')}>{holder}</a> : 'Nobody'}</Fact>
        <Fact name="Generation">{String(generation)}</Fact>
        <Fact name="Epoch">{String(epoch)}</Fact>
        {budget.map(({ selection: { cli, model, effort }, used, of }, rung) => (
          <Fact key={rung} name={`Resolver ${rung + 1}`}>
            {`${[cli, model, effort].filter(Boolean).join(', ')}: ${used} of ${of} calls used`}
          </Fact>
        ))}
        <Fact name="Gate's incident">{incident && <a href={itemLink(incident)}>{incident}</a>}</Fact>
        <Fact name="Artifact">
          {artifact && (
            <details>
              <summary>Signed and verified</summary>
              <code style={{ overflowWrap: 'anywhere' }}>{artifact}</code>
            </details>
          )}
        </Fact>
      </Facts>
    </Section>
  );
}
