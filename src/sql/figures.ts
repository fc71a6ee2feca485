// One cell's figure, however it is written.

export type DecimalSign = "." | ",";

export interface Figure {
  /** With its separators, which its column gives a meaning. */
  digits: string;
  isNegative: boolean;
  /** The power of ten that an exponent or a word such as `million` adds. */
  power: number;
  /** The word or letter that gave the power. */
  scale: string;
  currency: string;
  /** `%`, `km` and the like. */
  unit: string;
  /** Words in brackets after it were dropped. */
  hadRemark: boolean;
}

const LONGEST_FIGURE = 120;
/** A double holds any whole number of this many digits. */
const EXACT_DIGITS = 15;
const ZERO = 48;
/** How most are written, which spares them all the rest. */
const USUAL =
  /^(-?)([$€£]?)((?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|(?:\d+|[1-9]\d{0,2}(?:\.\d{3}){1,2})(?:,\d+)?)(%?)$/;
/** What tables write for "no value". */
const NO_VALUE =
  /^(?:\p{Sc}?\s*[\p{Pd}−_.…?*:/]+\s*%?|\p{Sc}|n\.?\s?\/?[adm]\.?|nan|null|nil|none|unknown|missing|not (?:available|applicable|reported)|no data|tb[acd]|k\.\s?a\.|x|\([a-z]{1,2}\)|\\n|#[a-z/0]+[!?]?)$/iu;
const STRUCK = /~~.*?~~/g;
const FOOTNOTE = /(?:\[[^[\]]{1,24}\]|[*†‡§¶]+|\^\(?[\da-z]{1,2}(?:, ?[\da-z]{1,2})*\)?|[¹²³⁰⁴-⁹ᵃ-ᵛ⁽⁾]+)$/;
const REMARK = /(?<=[\d\p{L}\p{Sc}%)²³])\s*\([^()]*\)$/u;
const POWER_OF_TEN = /^(?:(.*\d)\s*[×x*·]\s*)?10(?:\^([-−+]?\d{1,3})|([⁻]?[¹²³⁰⁴-⁹]{1,3}))$/;
const PARTS =
  /^(?:[~≈]|c\.|ca\.|approx\.|about)?\s*([^\d.,]{0,8}?(?:(?<=Rs|kr|Fr)\.\s?)?)(\d[\d.,'’ ]*(?<=\d)|\.\d+)(?:[eE]([-+]?\d{1,3}))?(?:[.,][-–]|\.(?=$))?(\D{0,30}|\D{1,12}\^?[23])$/;
const GROUPED = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ",": /^(?:\d+|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?$/,
};
const NETWORK_ADDRESS = /^(?:(?:1?\d?\d|2[0-4]\d|25[0-5])\.){3}(?:1?\d?\d|2[0-4]\d|25[0-5])$/;
const MINUS = /[-−–‒﹣－]/;
const CURRENCY = /^(?:[A-Z]{0,3}\p{Sc}|Rs\.?|kr\.?|Fr\.|zł|Kč|Ft|lei|руб\.?|円|元|원)$/u;
const CURRENCY_CODES = new Set(Intl.supportedValuesOf("currency"));
const SAME_CURRENCY = new Map(Object.entries({ US$: "$", USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹" }));
const SCALES: [power: number, word: RegExp, besideMoney?: RegExp][] = [
  [3, /^(?:thousand|Tsd\.?|[kK])$/],
  [4, /^[万萬]$/],
  [5, /^lakhs?$/],
  [6, /^(?:[Mm]illion(?:s|en)?|Mio\.?|mln|mn|M)$/, /^(?:m|MM?|mm)$/],
  [7, /^crores?$/],
  [8, /^[亿億]$/],
  [9, /^(?:[Bb]illion|Milliarden?|Mrd\.?|bln|[Bb]n|B)$/, /^b$/],
  [12, /^(?:[Tt]rillion|trn|tn)$/, /^T$/],
];
/** One word. A letter that touches the digits is more often a code's, as in `12a`, unless it is a common unit. */
const UNIT =
  /^(?: ?[%‰°×]\p{L}?| (?:sq\.? |per )?[\p{L}µ/]{1,14}\.?|\/?[\p{L}µ][\p{L}/]{1,7}|[gmlstxhWV])(?:\^?[23²³])?$/u;
const NOT_A_UNIT = /^(?:st|nd|rd|th|[ap]m|BCE?|AD|CR|DR|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*)\.?$/i;

export function meansNoValue(cell: string): boolean {
  return cell.length < 20 && NO_VALUE.test(cell);
}

export function figureIn(cell: string): Figure | undefined {
  const usual = USUAL.exec(cell);
  const figure = { digits: "", isNegative: false, power: 0, scale: "", currency: "", unit: "", hadRemark: false };
  if (usual) {
    figure.isNegative = usual[1] !== "";
    figure.currency = usual[2];
    figure.digits = usual[3];
    figure.unit = usual[4];
    return figure;
  }
  if (cell.length > LONGEST_FIGURE) return undefined;
  let text = cell
    .replace(STRUCK, "")
    .replace(/\s+/g, " ")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .trim();
  const [isPower, mantissa = "1", typed, raised] = POWER_OF_TEN.exec(text) ?? [];
  if (isPower) text = `${mantissa}e${(typed ?? raised.normalize("NFKC")).replace("−", "-")}`;
  for (let before = ""; before !== text; ) {
    before = text;
    // A raised 2 or 3 after a length is an area or a volume.
    if (!/(?:\b[kcm]?m|\bft|\bmi)(?:\^[23]|[²³])$/.test(text)) text = text.replace(FOOTNOTE, "").trimEnd();
    figure.hadRemark ||= /\d/.test(text.replace(REMARK, "")) && REMARK.test(text);
    if (figure.hadRemark && /\d/.test(text.replace(REMARK, ""))) text = text.replace(REMARK, "");
  }
  const [, front, digits, exponent = "0", back] = PARTS.exec(text) ?? [];
  if (!digits || !(fits(digits, ".") || fits(digits, ",")) || NETWORK_ADDRESS.test(digits)) return undefined;
  // A decade, and a code that happens to hold an E.
  if (/^\d{3}0s$/.test(text) || (exponent !== "0" && /^\d{4,}$/.test(digits))) return undefined;
  // A filing may put the closing bracket in a cell of its own.
  figure.isNegative = MINUS.test(front) || front.includes("(") || /^ ?[-−]$/.test(back);
  const sign = front.replace(/[-−–‒﹣+( ]/g, "");
  if (sign && !isCurrency(sign)) return undefined;
  // As a code is written, such as TOP-10.
  if (/^[A-Z]{3}-$/.test(front) && /^\d+$/.test(digits)) return undefined;
  Object.assign(figure, { digits, power: Number(exponent), currency: sign });
  return withEnding(figure, front.includes("(") ? back.replace(/ ?\)/, "") : back.replace(/^ ?[-−]$/, ""));
}

/** Reads what follows the digits: a scale, then a currency or a unit. */
function withEnding(figure: Figure, ending: string): Figure | undefined {
  const [, gap = "", word = "", after = ""] = /^( ?)([万萬亿億]|[\p{L}.]*)(.*)$/u.exec(ending) ?? [];
  const isMoney = Boolean(figure.currency) || isCurrency(after.trim());
  // Apart from its digits, such a letter is kelvins, moles or bytes.
  const isLetterApart = gap !== "" && /^[kKMB]$/.test(word) && !isMoney;
  const [power] = SCALES.find(([, any, ofMoney]) => any.test(word) || (isMoney && ofMoney?.test(word))) ?? [];
  const isScaled = power !== undefined && !isLetterApart && !after.startsWith("/");
  if (isScaled) Object.assign(figure, { power: figure.power + power, scale: word });
  const rest = isScaled ? after : ending;
  const name = rest.trim();
  if (isCurrency(name)) figure.currency = name;
  else if (name && (!UNIT.test(rest) || NOT_A_UNIT.test(name))) return undefined;
  else figure.unit = name.replace(/(?<=\p{L}{3})s$|\.$|\^/u, "").normalize("NFKC");
  figure.currency = SAME_CURRENCY.get(figure.currency) ?? figure.currency;
  return figure;
}

function isCurrency(text: string): boolean {
  return CURRENCY.test(text) || CURRENCY_CODES.has(text);
}

function fits(digits: string, sign: DecimalSign): boolean {
  return GROUPED[sign].test(digits);
}

/** The decimal sign that some digits show. `1,200` and `1.200` show none. */
export function decimalSignOf(digits: string): DecimalSign | undefined {
  // No last group has two digits, which settles most amounts at a glance.
  const beforeCents = digits.at(-3);
  if (beforeCents === "." || beforeCents === ",") return beforeCents;
  const withPoint = fits(digits, ".");
  return withPoint === fits(digits, ",") ? undefined : withPoint ? "." : ",";
}

export function valueOfFigure({ digits, isNegative, power }: Figure, sign: DecimalSign): number {
  const value = power === 0 && digits.length <= EXACT_DIGITS ? shortValue(digits, sign) : anyValue(digits, sign, power);
  return isNegative && value !== 0 ? -value : value;
}

/** One division of two exact numbers rounds as `Number` would, and makes no strings. */
function shortValue(digits: string, sign: DecimalSign): number {
  let whole = 0;
  let divisor = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = digits.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) {
      whole = whole * 10 + digit;
      divisor *= 10;
    } else if (digits[at] === sign) divisor = 1;
  }
  return whole / (divisor || 1);
}

function anyValue(digits: string, sign: DecimalSign, power: number): number {
  const plain = sign === "," ? digits.replace(/[^\d,]/g, "").replace(",", ".") : digits.replace(/[^\d.]/g, "");
  // In one step, since 1.1 * 1e6 is not 1100000.
  return Number(`${plain}e${power}`);
}
