/**
 * Each month in 26 common languages, as `plain` spells it, for a text that is not in the language that its page
 * declares. Asking `Intl` for them all takes 100 ms. Most short names are left out, being too like ordinary words.
 */
const IN_COMMON_LANGUAGES = [
  "januar janner janvier janv enero ene janeiro gennaio januari января январь янв stycznia styczen ocak tammikuuta tammikuu tammi ledna leden січня січень січ ianuarie ιανουαριου ιαν يناير ינואר ינו׳ जनवरी जन॰ มกราคม มค gener януари januara",
  "februar fevrier fevr febrero fevereiro febbraio februari февраля февраль февр lutego luty subat helmikuuta helmikuu helmi unora unor лютого лютии лют februarie febr φεβρουαριου φεβ فبراير פברואר פבר׳ फ़रवरी फ़र॰ กุมภาพันธ์ กพ febrer февруари februara",
  "marz mars marzo marco maart марта март мар marca marzec mart marts maaliskuuta maaliskuu maalis brezna brezen березня березень бер martie marcius marc μαρτιου μαρ maret مارس מרץ मार्च มีนาคม มีค marec",
  "avril abril aprile апреля апрель апр kwietnia kwiecien nisan huhtikuuta huhtikuu huhti dubna duben квітня квітень квіт aprilie aprilis απριλιου απρ أبريل אפריל אפר׳ अप्रैल เมษายน เมย април aprila",
  "mai mayo maio maggio mei мая маи maja maj mayıs toukokuuta toukokuu touko kvetna kveten травня травень трав majus μαιου μαι مايو מאי मई พฤษภาคม พค maig",
  "juni juin junio junho giugno июня июнь июн czerwca czerwiec haziran kesakuuta kesakuu kesa cervna cerven червня червень черв iunie junius ιουνιου ιουν يونيو יוני जून มิถุนายน มิย juny юни juna",
  "juli juillet juil julio julho luglio июля июль июл lipca lipiec temmuz heinakuuta heinakuu heina cervence cervenec липня липень лип iulie julius ιουλιου ιουλ يوليو יולי जुलाई जुल॰ กรกฎาคม กค juliol юли jula",
  "aout agosto augustus августа август авг sierpnia sierpien agustos augusti elokuuta elokuu srpna srpen серпня серпень серп augusztus αυγουστου αυγ agustus أغسطس אוגוסט אוג׳ अगस्त अग॰ สิงหาคม สค agost augusta",
  "septembre septiembre setembro settembre сентября сентябрь сент wrzesnia wrzesien eylul syyskuuta syyskuu syys zari вересня вересень вер septembrie szeptember szept σεπτεμβριου σεπ سبتمبر ספטמבר ספט׳ सितंबर सित॰ กันยายน กย setembre септември septembra",
  "oktober okt octobre octubre outubro ottobre октября октябрь окт pazdziernika pazdziernik ekim lokakuuta lokakuu loka rijna rijen жовтня жовтень жовт octombrie οκτωβριου οκτ أكتوبر אוקטובר אוק׳ अक्टूबर अक्टू॰ ตุลาคม ตค октомври oktobra",
  "novembre noviembre novembro ноября ноябрь нояб listopada listopad kasım marraskuuta marraskuu marras listopadu листопада листопад лист noiembrie νοεμβριου νοε نوفمبر נובמבר נוב׳ नवंबर नव॰ พฤศจิกายน พย ноември novembra",
  "dezember dez decembre diciembre dic dezembro dicembre декабря декабрь дек grudnia grudzien aralık desember joulukuuta joulukuu joulu prosince prosinec грудня грудень груд decembrie δεκεμβριου δεκ ديسمبر דצמבר דצמ׳ दिसंबर दिस॰ ธันวาคม ธค desembre декември decembra",
].map((names) => new Set(names.split(" ")));
const ENGLISH = "january february march april may june july august september october november december".split(" ");

const tables = new Map<string, Map<string, number>>();

function plain(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f.]/g, "");
}

/** Each month's names in a language: long and short, alone and as a date inflects them. */
function monthsIn(language: string): Map<string, number> {
  const known = tables.get(language);
  if (known) return known;
  const months = new Map<string, number>();
  for (const month of ["long", "short"] as const) {
    for (const day of ["numeric", undefined] as const) {
      const format = new Intl.DateTimeFormat(language, { month, day, calendar: "gregory", timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === "month")?.value;
        months.set(plain(name ?? "").replace(/^(?:de |d’)/, ""), index + 1);
      }
    }
  }
  tables.set(language, months);
  return months;
}

/** From 1 to 12, for a month's name in any common language. The page's own decides where they differ. */
export function monthNumber(word: string, language?: string): number | undefined {
  const name = plain(word);
  const code = /^[a-z]{2,3}(?![a-z])/i.exec(language ?? "")?.[0].toLowerCase();
  const own =
    code && code !== "en" && Intl.DateTimeFormat.supportedLocalesOf(code).length > 0 && monthsIn(code).get(name);
  if (own) return own;
  const english = ENGLISH.findIndex(
    (month) => month === name || month.slice(0, 3) === name || `${name}ember` === month,
  );
  if (english >= 0) return english + 1;
  return IN_COMMON_LANGUAGES.findIndex((names) => names.has(name)) + 1 || undefined;
}
