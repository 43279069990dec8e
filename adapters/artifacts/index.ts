// Signed artifacts, as compact JSON Web Signatures with Ed25519 (RFC 7515, RFC 8037), so that any JOSE library reads them.
//
// Agents run as the owner, and most can read whatever the owner can. So the private key is never written down: each
// notary makes its own, and leaves only the public half for those that come after it.
import { createHash, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export interface Notary {
  sign(claims: object): Promise<string>;
  /** What the artifact claims, or null unless a notary of this folder signed exactly this text. */
  open(artifact: string): Promise<unknown>;
}

const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

const headerFor = (kid: string): string => encode({ alg: 'EdDSA', kid });

async function makeKey(folder: string): Promise<{ kid: string; privateKey: KeyObject }> {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const pem = publicKey.export({ type: 'spki', format: 'pem' });
  const kid = createHash('sha256').update(pem).digest('hex').slice(0, 16);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, `${kid}.new`), pem, { flush: true });
  await rename(join(folder, `${kid}.new`), join(folder, `${kid}.pem`));
  return { kid, privateKey };
}

export function notary(folder: string): Notary {
  let key: Awaited<ReturnType<typeof makeKey>> | undefined;
  return {
    async sign(claims) {
      const { kid, privateKey } = (key ??= await makeKey(folder));
      const signed = `${headerFor(kid)}.${encode(claims)}`;
      return `${signed}.${sign(null, Buffer.from(signed), privateKey).toString('base64url')}`;
    },

    async open(artifact) {
      const [header, payload = '', written = '', ...extra] = artifact.split('.');
      await mkdir(folder, { recursive: true, mode: 0o700 });
      // The header is only ever compared, so it can name neither another algorithm nor a path.
      const file = (await readdir(folder)).find((name) => headerFor(name.replace(/\.pem$/, '')) === header);
      const signature = Buffer.from(written, 'base64url');
      if (!file || extra.length > 0 || signature.toString('base64url') !== written) return null;
      const genuine = verify(null, Buffer.from(`${header}.${payload}`), await readFile(join(folder, file)), signature);
      return genuine ? JSON.parse(Buffer.from(payload, 'base64url').toString()) : null;
    },
  };
}
