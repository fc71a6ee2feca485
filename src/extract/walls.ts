/** A wall's page says little. An article that merely quotes one says more. */
const LITTLE_TEXT = 1000;
const NEXT_TO_NO_TEXT = 500;

const HEADER_SIGNS: [header: string, value: RegExp, vendor: string][] = [
  ["cf-mitigated", /challenge/i, "Cloudflare"],
  ["x-amzn-waf-action", /challenge|captcha/i, "AWS WAF"],
  ["x-vercel-mitigated", /challenge/i, "Vercel"],
  ["x-dd-b", /./, "DataDome"],
];

/** Matched against the page's tags and scripts, never against its text. */
const MARKUP_SIGNS: [RegExp, string][] = [
  [/_cf_chl_opt\s*=|id=["']?cf-error-details/, "Cloudflare"],
  [/<script[^<>]{0,200}(?:id=["']?anubis_challenge|\/\.within\.website\/x\/cmd\/anubis\/)/, "Anubis"],
  [/(?:src=["']?https?:\/\/|["']host["']\s?:\s?["'])[\w.]{0,30}captcha-delivery\.com/, "DataDome"],
  [/id=["']?px-captcha/, "PerimeterX"],
  [/(?:src|href)=["']?\/_fs-ch-/, "Fastly"],
  [/window\.gokuProps\s*=/, "AWS WAF"],
  [/src=["']?\/_Incapsula_Resource\?[^<>]{0,300}incident_id/, "Imperva"],
];

const CAPTCHA = /<(?:form|img|input|div|iframe)\b[^<>]{0,500}(?:captcha|cf-turnstile)/i;

const SCRIPT_OR_TAG = /<script\b[\s\S]*?(?:<\/script|$)|<[a-z][^<>]*/gi;

const WALL_TITLE =
  /^(?:just a moment(?:\.{3}|…)|attention required!(?: \| cloudflare)?|access to this page has been denied\.?|client challenge|making sure you're not a bot!|vercel security checkpoint|pardon our interruption|robot check|are you a (?:robot|human)\??|human verification|ddos-guard)$/i;
const WALL_SENTENCE =
  /(?:^|[\n.!] ?)[#*\s]{0,6}(?:(?:please )?(?:verify|verifying|confirm) (?:that )?you are (?:a )?human|checking (?:your browser|if the site connection is secure)|enable javascript and cookies to continue|press (?:&|and) hold to confirm|making sure you're not a bot|please enable js and disable any ad ?blocker|sorry, you have been blocked|performing security verification|our systems have detected unusual traffic|just a moment(?:\.{3}|…)\s*(?:\n|$))/i;
const SCRIPT_PLEA =
  /\b(?:enable|requires?|needs?|turn on|activate)\b[^.\n]{0,30}\bjavascript|javascript[^.\n]{0,30}\b(?:required|disabled|enabled|needed)\b/i;

export function wallInHeaders(headers: Record<string, string>): string | undefined {
  return HEADER_SIGNS.find(([name, value]) => value.test(headers[name] ?? ""))?.[2];
}

/** The kind of bot wall that a page is, if it is one. Hosted readers give no `html`. */
export function wallInPage(page: {
  title: string | null;
  text: string;
  visibleChars: number;
  html?: string;
}): string | undefined {
  const { title, text, visibleChars, html = "" } = page;
  if (visibleChars > LITTLE_TEXT) return undefined;
  const markup = (
    html
      .slice(0, 500_000)
      .replace(/<(pre|code)[\s>][\s\S]*?(?:<\/\1|$)/gi, "")
      .match(SCRIPT_OR_TAG) ?? []
  ).join(">");
  const vendor = MARKUP_SIGNS.find(([sign]) => sign.test(markup))?.[1];
  if (vendor) return vendor;
  if (visibleChars < NEXT_TO_NO_TEXT && asksOnlyForCaptcha(markup)) return "a captcha";
  const isWall = WALL_TITLE.test(title ?? "") || (visibleChars < NEXT_TO_NO_TEXT && WALL_SENTENCE.test(text));
  return isWall ? "a challenge page" : undefined;
}

/** A contact or sign-in form may have a captcha too, but then it asks for more than the captcha's answer. */
function asksOnlyForCaptcha(markup: string): boolean {
  const typed = (markup.match(/<(?:input|textarea|select)\b[^<>]*/gi) ?? []).filter(
    (field) =>
      !/\b(?:type=["']?(?:hidden|submit|button|image|checkbox|search)|name=["']?(?:q|s|query|search)\b)/i.test(field),
  );
  return (
    typed.length <= 1 && !/password|email/i.test(typed[0] ?? "") && /<form\b/i.test(markup) && CAPTCHA.test(markup)
  );
}

/** Whether all that a page says is that it is loading, or that it wants JavaScript. */
export function isShellText(text: string): boolean {
  if (text.length > 300) return false;
  const sentences = text.split(/(?<=[.!…])\s+|\n+/).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
  const isFiller = (sentence: string): boolean =>
    /^\W*(?:loading|please wait|skip to (?:main )?content|redirecting)\b.{0,20}$|^please enable it\b.{0,60}$/i.test(
      sentence,
    );
  return sentences.every((sentence) => isFiller(sentence) || (SCRIPT_PLEA.test(sentence) && sentence.length < 120));
}
