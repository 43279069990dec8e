import type { Api } from './api.ts';
import { assertReadable, keys, VERSION } from './codec.ts';

export const columnTitles = [
  'Filed',
  'Dispatching',
  'Running',
  'Review',
  'Deploying',
  'Needs attention',
  'Resolved',
] as const;

export type Column = (typeof columnTitles)[number];

export interface Project {
  readonly id: number;
  readonly columns: Readonly<Record<Column, number>>;
}

const DESCRIPTION = 'Incidents and intents, kept by Pawl. Dragging a card asks Pawl for an action.';

/** Adds what is missing, so it can be cut short and run again. A project that Pawl did not create keeps its columns. */
export async function setUpProject(api: Api, name: string): Promise<Project> {
  const identifier = name.toUpperCase();
  const found = await api('getProjectByIdentifier', { identifier });
  const project_id = found?.id ?? (await api('createProject', { name, identifier, description: DESCRIPTION }));
  const [present, version] = await Promise.all([
    api('getColumns', { project_id }),
    api('getProjectMetadataByName', { project_id, name: keys.version }),
  ]);
  assertReadable(version);
  const ids = await Promise.all(
    columnTitles.map(
      async (title) => present.find((column) => column.title === title)?.id ?? api('addColumn', { project_id, title }),
    ),
  );
  if (version === '') {
    const ours = found === null || found.description === DESCRIPTION;
    const defaults = present.filter(({ id }) => ours && !ids.includes(id));
    await Promise.all(defaults.map(({ id }) => api('removeColumn', { column_id: id })));
    await api('saveProjectMetadata', { project_id, values: { [keys.version]: VERSION } });
  }
  const columns = Object.fromEntries(columnTitles.map((title, index) => [title, ids[index]]));
  return { id: project_id, columns: columns as Project['columns'] };
}
