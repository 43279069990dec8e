export { absentFrom, type Absent } from './absent.ts';
export { diff, rebase, treeOf, type Diff, type Rebased } from './change.ts';
export { hasCheckout, openCheckout, submission } from './checkout.ts';
export { anchor, compact, contains, fetchTip, findTip, lookUp, obtain, refOf, remoteTip } from './clone.ts';
export { dropAnchors } from './discard.ts';
export type { Copy } from './furnish.ts';
export { GitError, type Clone } from './git.ts';
export { land, listPaths, type Landing } from './land.ts';
export {
  commitWorkspace,
  discountSetup,
  editsLeftOut,
  prepareWorkspace,
  removeWorkspace,
  workspaceRef,
} from './workspace.ts';
export { forkPoint, isOwn, replaceTip } from './topic.ts';
export { filesAt, filesChanged } from './files.ts';
export { readBundle, writeBundle } from './bundle.ts';
export { receive, share } from './share.ts';
export { changedWithin, graft, listPart } from './parts.ts';
