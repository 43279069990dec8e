/** A commit of a listed stream. Whatever is not given is the plainest value. */
export function commitOf(id, revision, options = {}) {
  const { state = 'filed', context = {}, eventId = null, effects = [], dueAt = null, listing = {} } = options;
  const plain = {
    kind: 'incident',
    open: true,
    attention: false,
    archived: false,
    parent: null,
    createdAt: 1,
    text: '',
  };
  return {
    stream: { id, machine: 'work', revision, snapshot: { state, context } },
    entry: { revision, eventId, event: { type: 'note', actor: 'owner', at: revision }, from: 'filed', to: state },
    outbox: effects.map((data, index) => ({
      stream: id,
      machine: 'work',
      revision,
      index,
      effect: { type: 'tell', target: 'outside', data },
    })),
    dueAt,
    listing: listing && { ...plain, ...listing },
  };
}
