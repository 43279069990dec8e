import { expect, test } from 'vitest';
import { scrub } from './scrub.ts';

// Put together here, so that no scanner takes this file for a leak.
const tail = 'a1B2'.repeat(9);
const tokens = [
  ...[
    'ghp_',
    'github_pat_',
    'glpat-',
    'xoxb-',
    'sk_live_',
    'whsec_',
    'sk-ant-',
    'AIza',
    'npm_',
    'hf_',
    'hvs.',
    'sntrys_',
    'glsa_',
  ].map((prefix) => prefix + tail),
  `AKIA${'Q7'.repeat(8)}`,
  `SG.${tail}.${tail}`,
  `eyJ${tail}.eyJ${tail}.${tail}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${tail}\n-----END RSA PRIVATE KEY-----`,
];

test.each(tokens)('a well-known token goes: %s', (token) => {
  expect(scrub(`got ${token} back`)).toBe('got [secret] back');
});

test.each([
  ['postgres://app:p@ss@db/shop', 'postgres://[secret]@db/shop'],
  ['GET /a?api_key=abc&page=2', 'GET /a?api_key=[secret]&page=2'],
  ['{"password": "two words", "n": 1}', '{"password": [secret], "n": 1}'],
  [String.raw`"{\"token\":\"abc\",\"n\":1}"`, String.raw`"{\"token\":[secret],\"n\":1}"`],
  ['AWS_SECRET_ACCESS_KEY=abc/def ok', 'AWS_SECRET_ACCESS_KEY=[secret] ok'],
  ['run --db-password hunter2 now', 'run --db-password [secret] now'],
  ['Cookie: a=1; b=2\nHost: shop', 'Cookie: [secret]\nHost: shop'],
  ['sent Bearer abc123def456', 'sent Bearer [secret]'],
  [`ghp_\x1b[0m${tail}`, '[secret]'],
  [`-----BEGIN PRIVATE KEY-----\n${tail}`, '[secret]'],
  ['for zoë+x@example.co.uk, or a%40example.com', 'for [email], or [email]'],
  ['from 203.0.113.9:443 and 2001:db8::7.', 'from [ip]:443 and [ip].'],
  ['card 4242 4242 4242 4242, DE89 3704 0044 0532 0130 00', 'card [card], [account]'],
  ['call +44 20 7946 0958 or (202) 555-0143, 078-05-1120', 'call [phone] or [phone], [person]'],
  ['postgres://app:ab/cd+Q==@db/shop', 'postgres://[secret]@db/shop'],
  [`{'password': ['x'], 'n': ['1']} token=b'y'`, `{'password': [secret], 'n': ['1']} token=[secret]`],
  [
    '[password] => x <wsse:Password>y</wsse:Password>',
    '[password] => [secret] <wsse:Password>[secret]</wsse:Password>',
  ],
  [
    'SECRET_KEY_BASE=x STRIPE_KEY=y passwordHash=z',
    'SECRET_KEY_BASE=[secret] STRIPE_KEY=[secret] passwordHash=[secret]',
  ],
  ['curl -u ada:x /cb?code=y&page=2', 'curl -u [secret] /cb?code=[secret]&page=2'],
  [`ALTER ROLE app PASSWORD 'x'; $2b$10$${tail}`, 'ALTER ROLE app PASSWORD [secret]; [secret]'],
  ['%22password%22%3A%22x%22 bearer abc123def456', '%22password%22%3A[secret] bearer [secret]'],
  [`ghp_\u200b${tail}`, '[secret]'],
  ['Key (username)=(ada l) already exists', 'Key (username)=[person] already exists'],
  [
    '{"phone_number":"0171 234","shipping_address":"1 Main St"}',
    '{"phone_number":[person],"shipping_address":[person]}',
  ],
  [String.raw`C:\\Users\\ada\\app.js`, String.raw`C:\\Users\\[person]\\app.js`],
  ['username=ada in /home/ada/app.js', 'username=[person] in /home/[person]/app.js'],
])('%j becomes %j', (text, clean) => {
  expect(scrub(text)).toBe(clean);
});

test.each([
  'at 12:30:45 on 2024-05-01, order 1714557600250 took 1.5 s',
  'std::vector in user@1000.service, release shop@1.4.0, on 127.0.0.1',
  'at src/home/page.tsx:3 and /app/Controllers/Users/Show.php, for https://shop:8080/img/logo@2x.png',
  'TokenExpiredError: jwt expired, token_count=5, cache_key=cart, pam_unix(sshd:auth): failure',
  'Unexpected token } in task-0123456789abcdefghijklmn',
  'commit 4242424242424242aa42424242424242aa424242 failed Basic validation',
])('what helps to find a bug stays: %s', (text) => {
  expect(scrub(text)).toBe(text);
});

test('a token across the limit leaves no half behind', () => {
  expect(scrub(`${'. '.repeat(7_995)}ghp_${tail}`)).not.toContain('ghp_');
  expect(scrub('{"a":1}'.repeat(5_000))).toContain('{"a":1}');
});
