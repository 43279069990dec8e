import { useState, type ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { itemPath, type Problem } from '../api/client.ts';
import { useLive } from '../api/queries.ts';
import { useAtom } from '../atom.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { act, proposal, type Proposal } from './act.ts';
import { useProfile } from './profile.tsx';
import { fieldsOf, initialOf, inputOf, SchemaInput, type Value } from './schema.tsx';
import { Explanation } from './standing.tsx';

const close = (): void => proposal.set(null);

export function ActionDialog(): ReactNode {
  const open = useAtom(proposal);
  return (
    open && (
      <Dialog key={`${open.subject.id} ${open.action.name}`} title={open.action.label} onClose={close}>
        <ActionForm {...open} />
      </Dialog>
    )
  );
}

function ActionForm({ subject, action, problem: refusal }: Proposal): ReactNode {
  const all = fieldsOf(action);
  const [values, setValues] = useState<Record<string, Value | undefined>>(() =>
    Object.fromEntries(all.map((field) => [field.name, initialOf(field)])),
  );
  const [problem, setProblem] = useState(refusal ?? null);
  const [busy, setBusy] = useState(false);
  const item = useLive<Item>(itemPath(subject.id), { enabled: subject.revision !== null }).data;
  const withdrawn =
    item !== undefined && item.revision >= subject.revision! && !item.actions.some(({ name }) => name === action.name);
  const profile = useProfile(all, item, problem);
  const fields = all.filter(({ name }) => !profile.names.includes(name));
  const held = busy || withdrawn || !profile.complete;

  async function submit(): Promise<void> {
    if (held) return;
    setBusy(true);
    // Only once told of a change does the person decide on the item as it now stands.
    const seen = problem?.status === 409 && item ? item : subject;
    const input = Object.fromEntries(fields.map((field) => [field.name, inputOf(field, values[field.name])]));
    await act(seen, action.name, { ...input, ...profile.input }).then(close, (error: Problem) => {
      setProblem(error);
      profile.readAgain();
    });
    setBusy(false);
  }

  return (
    <Form problem={problem} onSubmit={() => void submit()}>
      <div className="subject">
        <strong>{oneLine(subject.title)}</strong>
        {item && <Explanation item={item} />}
      </div>
      {action.caution && <Notice tone="waiting">{action.caution}</Notice>}
      {profile.selectors}
      {fields.map((field) => (
        <SchemaInput
          key={field.name}
          field={field}
          value={values[field.name]}
          error={problem?.field === field.name ? problem.message : undefined}
          onChange={(value) => setValues({ ...values, [field.name]: value })}
        />
      ))}
      {problem && !all.some(({ name }) => name === problem.field) && <Notice tone="bad">{problem.message}</Notice>}
      {withdrawn && !busy && <Notice tone="waiting">The item has moved on, and this is no longer on offer.</Notice>}
      <footer>
        <button type="button" className="button" onClick={close}>
          Back
        </button>
        <button type="submit" className="button primary" aria-disabled={held}>
          {action.label}
        </button>
      </footer>
    </Form>
  );
}
