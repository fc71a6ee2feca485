// The labels of numbered lists. Formats go by their names in DOCX, such as `lowerRoman`.

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_ROMAN = 3999;
const ALPHABETS: [format: RegExp, letters: string][] = [
  [/Letter$/, "abcdefghijklmnopqrstuvwxyz"],
  [/^russian/, "абвгдежзиклмнопрстуфхцчшщыэюя"],
  [/^aiueo/, "アイウエオカキクケコサシスセソタチツテトナニヌネノ"],
  [/^iroha/, "イロハニホヘトチリヌルヲワカヨタレソツネナラム"],
  [/^ganada/, "가나다라마바사아자차카타파하"],
  [/^ideographTraditional/, "甲乙丙丁戊己庚辛壬癸"],
  [/^decimalEnclosedCircle/, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"],
  [/^hebrew/, "אבגדהוזחטי"],
  [/^arabicAbjad/, "أبجدهوزحطي"],
];
const IDEOGRAPHS = ["", ..."一二三四五六七八九"];

/** A way of counting that is not known here gives figures. */
export function numeral(number: number, format: string): string {
  if (format === "none" || format === "bullet") return "";
  let text = "";
  const letters = ALPHABETS.find(([name]) => name.test(format))?.[1];
  if (number < 1 || number > LARGEST_ROMAN) return String(number);
  if (format.endsWith("Letter") && letters) text = letters[(number - 1) % 26].repeat(Math.ceil(number / 26));
  else if (letters) text = letters.charAt(number - 1);
  else if (format.endsWith("Roman")) {
    let rest = number;
    for (const [sign, value] of ROMAN) for (; rest >= value; rest -= value) text += sign;
  } else if (/Counting|^ideographDigital/.test(format) && number < 100)
    text = (number < 10 ? "" : `${number < 20 ? "" : IDEOGRAPHS[Math.floor(number / 10)]}十`) + IDEOGRAPHS[number % 10];
  else if (format === "decimalZero") text = String(number).padStart(2, "0");
  else if (format.startsWith("ordinal"))
    text = number + ((Math.floor(number / 10) % 10 !== 1 && ["", "st", "nd", "rd"][number % 10]) || "th");
  return (/upper/i.test(format) ? text.toUpperCase() : text) || String(number);
}
