import { useState, type ReactNode } from 'react';
import type { Problem } from '../api/client.ts';
import { useAtom } from '../atom.ts';
import { words } from '../format.ts';
import { itemLink } from '../route.ts';
import { Dialog } from '../ui/dialog.tsx';
import { choices, Form, SelectField, TextField } from '../ui/form.tsx';
import { Failed, Notice } from '../ui/notice.tsx';
import { chosenOf, isComplete, offerFor, pick, type Draft } from './draft.ts';
import { edit, file, filing, kinds } from './file.ts';
import { useOptions } from './options.ts';
import { AgentSelectors, pickNames, UnsafeField } from './selectors.tsx';

const priorities = choices(['P0', 'P1', 'P2', 'P3']);
const fields = ['title', 'description', 'type', 'priority', 'unsafe', ...pickNames];

export function FilingDrawer({ onClose }: { onClose: () => void }): ReactNode {
  const { draft, sending, problem } = useAtom(filing);
  // Everything else that was typed outlives the drawer. This does not, so that it starts off every time.
  const [wantsUnsafe, setUnsafe] = useState(false);
  const options = useOptions();

  const dispatches = draft.kind === 'incident';
  const offer = offerFor(draft, options.data);
  const unsafe = wantsUnsafe && offer.permissions.includes('unsafe');
  const complete = draft.title.trim() !== '' && (!dispatches || (options.isSuccess && isComplete(offer, unsafe)));
  const errorOf = (field: string): string | undefined => (problem?.field === field ? problem.message : undefined);
  const shared = { offer, errorOf, disabled: !options.isSuccess };

  async function submit(): Promise<void> {
    if (!complete) return;
    const filed = await file(dispatches ? { ...chosenOf(offer), type: offer.type, unsafe } : {});
    if (!filed) return void options.refetch();
    onClose();
    location.hash = itemLink(filed.id);
  }

  return (
    <Dialog drawer title={`File ${draft.kind}`} onClose={onClose}>
      <Form problem={problem} onSubmit={() => void submit()}>
        <Kinds current={draft.kind} />
        <TextField
          required
          label="Title"
          value={draft.title}
          error={errorOf('title')}
          onChange={(title) => edit({ title })}
        />
        <TextField
          label="Description"
          rows={6}
          value={draft.description}
          error={errorOf('description')}
          onChange={(description) => edit({ description })}
        />
        {dispatches && options.isError && <Failed problem={options.error} retry={options.refetch} />}
        <div className="pairs" aria-busy={dispatches && options.isPending}>
          {dispatches && (
            <>
              <AgentSelectors
                {...shared}
                onPick={(name, value) => {
                  if (name === 'cli') setUnsafe(false);
                  edit({ picks: pick(offer.picks, name, value) });
                }}
              />
              <SelectField
                required
                label="Type"
                hint={draft.type === null && draft.title && offer.type && 'Suggested from the text.'}
                options={options.data?.types ?? []}
                value={offer.type}
                disabled={shared.disabled}
                error={errorOf('type')}
                onChange={(type) => edit({ type })}
              />
            </>
          )}
          <SelectField
            required
            label="Priority"
            options={priorities}
            value={draft.priority}
            error={errorOf('priority')}
            onChange={(priority) => edit({ priority })}
          />
        </div>
        {dispatches && <UnsafeField {...shared} value={unsafe} onChange={setUnsafe} />}
        {problem && (problem.incident || !fields.includes(problem.field ?? '')) && (
          <Refusal problem={problem} onLeave={onClose} />
        )}
        <footer>
          <button type="submit" className="button primary" disabled={!complete || sending}>
            {sending ? 'Filing…' : kinds[draft.kind].submit}
          </button>
        </footer>
      </Form>
    </Dialog>
  );
}

function Kinds({ current }: { current: Draft['kind'] }): ReactNode {
  return (
    <div className="field">
      <div className="segments" role="radiogroup" aria-label="What to file">
        {(Object.keys(kinds) as Draft['kind'][]).map((kind) => (
          <label key={kind}>
            <input type="radio" name="kind" checked={kind === current} onChange={() => edit({ kind })} />
            {words(kind)}
          </label>
        ))}
      </div>
      <p className="notes">{kinds[current].hint}</p>
    </div>
  );
}

function Refusal({
  problem: { code, message, incident, status },
  onLeave,
}: {
  problem: Problem;
  onLeave: () => void;
}): ReactNode {
  return (
    <Notice tone="bad">
      <span>
        <strong>{words(code)}.</strong> {message} {status === 0 && 'Try again: it will not be filed twice.'}
        {incident && (
          <a href={itemLink(incident.id)} onClick={onLeave}>
            It is filed. Open it.
          </a>
        )}
      </span>
    </Notice>
  );
}
