// Takes secrets and personal data out of production text. Every pattern is bounded, or starts only where a word does,
// so that the time taken grows no faster than the text.
import { isIPv4, isIPv6 } from 'node:net';
import { stripControls } from '../../core/untrusted.ts';

/** Only this much of a text is ever looked at. Far less is kept. */
const MAX_CHARS = 16_000;

/** The word that the cut falls in goes too, since half a secret would match no pattern. */
export const bounded = (text: string): string =>
  text.length <= MAX_CHARS ? text : text.slice(0, MAX_CHARS).replace(/(?<![\w+/=.@-])[\w+/=.@-]+$/, '…');

const SECRET = '[secret]';

const tokenFormats = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?:[:, ][A-Za-z\d/+]{40})?/, // AWS, with its secret
  /(?:gh[pousr]|github_pat)_\w{20,}/, // GitHub
  /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{16,}/, // GitLab
  /(?:xox[a-z]|xapp)-[\w-]{10,}/, // Slack
  /(?:[sr]k_(?:live|test)|whsec)_\w{10,}/, // Stripe
  /sk-[\w-]{20,}/, // OpenAI, Anthropic
  /(?:AIza|ya29\.|GOCSPX-)[\w.-]{20,}/, // Google
  /SG\.[\w-]{16,}\.[\w-]{16,}/, // SendGrid
  /SK[\da-f]{32}/, // Twilio
  /(?:sntry[su]|glsa|glc)_[\w+/=]{20,}/, // Sentry, Grafana
  /(?:npm|hf|do[por]_v1|shp(?:at|ca|pa|ss))_[A-Za-z\d]{30,}/, // npm, Hugging Face, DigitalOcean, Shopify
  /(?:pypi-AgE|dckr_pat_|hv[sbr]\.|AGE-SECRET-KEY-1)[\w-]{20,}/, // PyPI, Docker, Vault, age
  /\$(?:2[aby]|argon2(?:id|i|d))\$[\w$.,/+=]{20,}/, // Password hashes
  /eyJ[\w-]{4,4000}\.[\w-]{4,}\.[\w-]*/, // JSON Web Tokens
];

const keyKinds = 'api|access|private|account|secret|signing|encryption|master|license|client|auth|hmac';
const secretWord = String.raw`(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|signature|(?:${keyKinds})[ _-]?key|session[_-]?id|(?<![a-z])(?:pass|auth|sig|sid|session|dsn|otp|cvv|cvc))(?:[_-]?(?:base|hash|digest|confirm(?:ation)?|value|\d))?`;
const personalWord = String.raw`(?:user|first|last|full|customer|display|sur)[_-]?name|e-?mail(?:[_-]?address)?|phone(?:[_-]?number)?|(?:card|account|passport)[_-]?number|(?:street|billing|shipping|home|postal)[_-]?address|ssn|birth[_-]?(?:date|day)|date[_-]?of[_-]?birth|(?<![a-z])(?:user|dob)`;
/** Perhaps within another string, and perhaps never closed. */
const quoted = String.raw`\\"(?:[^"\n]*\\")?|[bu]?(?:"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?)|\x60[^\x60\n]*\x60?`;
/** Quoted, a list, in PostgreSQL's brackets, or bare. */
const value = String.raw`${quoted}|\[[ \t]?\\?["'][^\]\n]*\]?|\([^)\n]*\)?|[^\s,;&"']+`;
const assigned = (word: string): RegExp =>
  new RegExp(
    String.raw`((?:${word})(?:\\?["']|%22|[\])](?= ?=))?[ \t]{0,4}(?:=>|[=:]|%3[AD])[ \t]{0,4})(?:${value})`,
    'gi',
  );

function passesLuhn(number: string): boolean {
  const digits = (number.match(/\d/g) ?? []).toReversed().map(Number);
  const doubled = digits.map((digit, place) => (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return doubled.reduce((sum, digit) => sum + digit) % 10 === 0;
}

type Rule = readonly [RegExp, string, applies?: (match: string) => boolean];

const rules: readonly Rule[] = [
  [/-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{0,50}-----|$)/g, SECRET],
  // A password that was not escaped may have a slash in it. Digits before one are a port.
  [/(:\/\/)(?:[^\s/]{1,500}|[\w.-]{0,100}:(?!\d+\/)[^\s@]{1,500})(?=@)/g, `$1${SECRET}`],
  [
    /(hooks\.slack\.com\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/|api\.telegram\.org\/bot)[\w/:@-]+/g,
    `$1${SECRET}`,
  ],
  [/((?:authorization|cookie)(?:\\?["'])?[ \t]{0,4}[=:][ \t]{0,4})(?:"[^"\n]*"|'[^'\n]*'|[^\n]+)/gi, `$1${SECRET}`],
  [/((?:[Bb]earer|Basic)(?: |%20))(?![a-z]+\b)[\w.~+/=-]{8,}/g, `$1${SECRET}`],
  [
    new RegExp(
      `(?:(?<![A-Za-z\\d])|(?<=%[\\dA-F]{2}|\\\\[nt]))(?:${tokenFormats.map(({ source }) => source).join('|')})`,
      'g',
    ),
    SECRET,
  ],
  [assigned(secretWord), `$1${SECRET}`],
  [new RegExp(String.raw`(--[\w-]{0,30}(?:${secretWord}) )(?:${value})`, 'gi'), `$1${SECRET}`],
  // Names that mean a secret only as a variable of the environment, in a query, in SQL or to curl.
  [
    new RegExp(
      String.raw`([A-Z\d]_KEY=|[?&](?:key|code)=|(?:PASSWORD|IDENTIFIED BY) (?=')|(?: -u|--user) (?=[^\s:]{1,100}:))(?:${value})`,
      'g',
    ),
    `$1${SECRET}`,
  ],
  [new RegExp(String.raw`(<[\w:-]{0,30}(?:${secretWord})>)[^<\n]+(?=</)`, 'gi'), `$1${SECRET}`],
  [
    /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,200}(?:@|%40)(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu,
    '[email]',
    // A templated systemd unit is spelt like an address, and so is an image such as logo@2x.png.
    (match) => !/\.(?:service|socket|timer|slice|scope|target|mount|png|jpe?g|webp)$/.test(match),
  ],
  [assigned(personalWord), '$1[person]'],
  [/((?<![\w.-])\/(?:home|Users)\/|:\\{1,2}Users\\{1,2})[^\s/\\]+/g, '$1[person]'],
  [/(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)/g, '[ip]', (match) => isIPv4(match) && !match.startsWith('127.')],
  [/(?<!\w)[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?!\w)/gi, '[ip]', (match) => isIPv6(match) && /\d.*\d/.test(match)],
  [/(?<![\w.-])[2-6](?:[ -]?\d){12,18}(?![\w-])/g, '[card]', passesLuhn],
  [/\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b/g, '[account]', (match) => /(?:\d ?){8}/.test(match)],
  [/(?<![\w-])\d{3}-\d{2}-\d{4}(?![\w-])/g, '[person]'],
  [/(?<![\w+])(?:\+[1-9](?:[ ().-]{0,2}\d){7,14}|(?:\(\d{3}\) ?|\d{3}-)\d{3}-\d{4})(?![\w-])/g, '[phone]'],
];

/** Controls go first: one in the middle of a token would hide it from its pattern, and not from a reader. */
export const scrub = (text: string): string =>
  rules.reduce(
    (rest, [pattern, mask, applies]) =>
      applies ? rest.replace(pattern, (match) => (applies(match) ? mask : match)) : rest.replace(pattern, mask),
    stripControls(bounded(text)),
  );
