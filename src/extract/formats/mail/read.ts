import { type Address, type Attachment, addressParser, decodeWords, type Email } from "postal-mime";
import { parseDay } from "../../../core/dates.js";
import { type Note, noteOf } from "../../../core/notes.js";
import { count } from "../../../core/text.js";
import { type Block, heading, paragraph, type Table } from "../../../document/model.js";
import { blocksAsData } from "../../../document/plain.js";
import { readFragment } from "../../html/fragment.js";
import { withPaintAsTags } from "../../markup/painted.js";
import { headerText } from "../../metadata.js";
import type { DocumentOutcome, FileOpening, ReadRequest } from "../format.js";
import { extensionOfType, formatOfExtension } from "../list.js";
import { type Member, onlyListed, openNamed, tableOfMembers, withDistinctNames } from "../members.js";
import { extensionOf } from "../sample.js";
import { contentOf, cutNotes, mimeBytes, parseMessage } from "./parse.js";

/** The line that starts each message of a mailbox, with a time and a year that prose after `From` seldom has. */
const ENVELOPE = /^From \S.{0,200} \d\d?:\d\d.{0,20} \d{4}.{0,10}\r?\n(?=[\w-]+:)/m;
/** One forwarded more often is listed as an attachment. */
const DEEPEST_FORWARD = 3;
/** A plain version with this many times the words of the HTML is no copy of it. */
const FULLER = 2;

interface Message {
  /** Its heading's. */
  level: number;
  subject: string;
  fields: Record<"From" | "To" | "Cc" | "Bcc" | "Reply-To" | "Date", string>;
  body: Block[];
  attached: Member[];
}

/** A message, or a mailbox of them. Attachments are listed, and a fragment opens one. */
export async function readMail({ source, fragment }: ReadRequest): Promise<DocumentOutcome | FileOpening> {
  const notes: Note[] = [];
  const parts = messagesIn(mimeBytes(source));
  const level = parts.length > 1 ? 2 : 1;
  const messages: Message[] = [];
  const add = async (bytes: Buffer, own: number): Promise<void> => {
    const email = await parseMessage(bytes, notes);
    const isForwarded = ({ mimeType, disposition }: Attachment): boolean =>
      mimeType === "message/rfc822" && disposition !== "attachment" && own < level + DEEPEST_FORWARD;
    const attached = email.attachments.filter((part) => !isForwarded(part)).map(memberOf);
    notes.push(...cutNotes(bytes, email));
    messages.push({ ...headersOf(email), level: own, body: bodyOf(email, own, notes), attached });
    for (const part of email.attachments.filter(isForwarded)) await add(contentOf(part), own + 1);
  };
  for (const bytes of parts) await add(bytes, level);
  const attached = withDistinctNames(messages.flatMap((message) => message.attached));
  const named = openNamed(attached, fragment);
  if (named) return named;
  if (attached.length > 0)
    notes.push(onlyListed(`The mail's ${count(attached.length, "attachment")} ${attached.length > 1 ? "are" : "is"}`));
  let listed = 0;
  const blocks = messages.flatMap((message) => {
    listed += message.attached.length;
    return blocksOfMessage(message, attached.slice(listed - message.attached.length, listed));
  });
  const [{ subject, fields }] = messages;
  const about =
    level === 1
      ? { title: headerText(subject), author: headerText(fields.From), published: parseDay(fields.Date) ?? null }
      : { records: () => ({ tables: [tableOfMessages(messages)] }) };
  const distinctNotes = [...new Map(notes.map((note) => [note.text, note])).values()];
  return { document: { blocks, ...about, notes: distinctNotes }, dependsOnFragment: attached.length > 0 };
}

function messagesIn(file: Buffer): Buffer[] {
  const [before, ...messages] = file.toString("latin1").split(ENVELOPE);
  if (before !== "" || messages.length === 0) return [file];
  return messages.map((message) => Buffer.from(message.replace(/^>(>*From )/gm, "$1"), "latin1"));
}

function headersOf({
  headers,
  subject,
  to = [],
  cc = [],
  bcc = [],
  replyTo = [],
}: Email): Pick<Message, "subject" | "fields"> {
  const header = (name: string): string => headers.find(({ key }) => key === name)?.value ?? "";
  const listOfPeople = (people: Address[]): string => people.map(nameOfPerson).join(", ");
  // List archives write `ann at example.org (Ann)`, which is no address.
  const from = header("from").includes("@") ? listOfPeople(addressParser(header("from"))) : decodeWords(header("from"));
  // The date stays in its writer's time zone.
  const fields = {
    From: from,
    To: listOfPeople(to),
    Cc: listOfPeople(cc),
    Bcc: listOfPeople(bcc),
    "Reply-To": listOfPeople(replyTo),
    Date: header("date"),
  };
  return { subject: subject ?? "", fields };
}

function nameOfPerson({ name, address, group }: Address): string {
  if (group) return group.map(nameOfPerson).join(", ") || name;
  return name && address ? `${name} (${address})` : name || address;
}

/** HTML is what a mail's reader is shown, and has its tables and struck words. */
function bodyOf({ html, text = "" }: Email, under: number, notes: Note[]): Block[] {
  const { blocks, hiddenChars } = readFragment(withPaintAsTags(html ?? ""), { under });
  if (hiddenChars > 0) notes.push(noteOf("routine", "Left out text that the mail hides."));
  const plain: Block = { kind: "verbatim", text: text.trimEnd(), syntax: "prose" };
  if (blocks.length === 0) return [plain];
  // HTML that is mostly pictures has its words only in the plain version.
  const isFuller = wordCount(text) > FULLER * wordCount(blocksAsData(blocks)) && hiddenChars === 0;
  return isFuller ? [...blocks, paragraph("Plain-text version:"), plain] : blocks;
}

/** Less addresses, which a plain version spells out. */
const wordCount = (text: string): number => text.replace(/https?:\S+/g, "").match(/[\p{L}\p{N}]+/gu)?.length ?? 0;

function memberOf(attachment: Attachment): Member {
  const { filename, mimeType } = attachment;
  const name = filename || ["attachment", extensionOfType(mimeType)].filter(Boolean).join(".");
  const bytes = contentOf(attachment);
  // Mail programs often call a file octet-stream, or a CSV file Excel's, so a known ending counts for more.
  const isNamed = formatOfExtension(extensionOf(name)) !== undefined || mimeType.includes("octet-stream");
  return { name, size: bytes.length, contentType: isNamed ? undefined : mimeType, bytes: () => bytes };
}

function blocksOfMessage({ level, subject, fields, body }: Message, attached: Member[]): Block[] {
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  const files = attached.length > 0 ? [heading(level + 1, "Attachments"), tableOfMembers(attached)] : [];
  return [heading(level, subject || "(no subject)"), paragraph(lines.join("\n")), ...body, ...files];
}

function tableOfMessages(messages: readonly Message[]): Table {
  const rows = messages.map(({ subject, fields: { From, To, Cc, Date: date }, body }) => [
    subject,
    From,
    [To, Cc].filter(Boolean).join(", "),
    parseDay(date) ?? date,
    blocksAsData(body),
  ]);
  return { kind: "table", header: ["subject", "from", "to", "date", "text"], rows };
}
