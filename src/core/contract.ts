// Each tool's arguments and details, as the library types them. `defineTool` holds the tools to these.

export interface ToolArguments {
  web_search: {
    query: string;
    also?: readonly string[];
    locale?: string;
    max_results?: number;
    goal?: string;
    recency?: "any" | "day" | "week" | "month" | "year";
    domains?: readonly string[];
    exclude_domains?: readonly string[];
    read?: number;
  };
  web_fetch: {
    url?: string;
    urls?: readonly string[];
    query?: string;
    also?: readonly string[];
    find?: string;
    section?: string;
    compare?: string;
    pages?: number;
    list?: boolean;
    render?: boolean;
    max_chars?: number;
    offset?: number;
    mode?: "main" | "full";
    include_assets?: boolean;
    fresh?: boolean;
  };
  read_artifact: {
    id: string;
    offset?: number;
    query?: string;
    also?: readonly string[];
    find?: string;
    section?: string;
    compare?: string;
    max_chars?: number;
  };
  http_request: {
    url: string;
    method?: "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS";
    headers?: readonly string[];
    body?: string;
    max_chars?: number;
  };
  extract_structured: {
    url?: string;
    urls?: readonly string[];
    content?: string;
    sql?: string;
    max_chars?: number;
    fresh?: boolean;
    each?: string;
    query?: string;
    fields?: readonly { name: string; selector?: string; attribute?: string }[];
  };
  research_state: {
    action?: "status" | "record" | "retract" | "recheck" | "recall" | "report" | "check";
    text?: string;
    claim?: string;
    url?: string;
    quote?: string;
    id?: string;
    also?: readonly string[];
    query?: string;
  };
}

export type ToolName = keyof ToolArguments;

export interface ToolDetails {
  web_search: SearchDetails;
  web_fetch: PageDetails;
  read_artifact: PageDetails;
  http_request: ReplyDetails;
  extract_structured: DataDetails;
  research_state: DetailsByAction[keyof DetailsByAction];
}

/** A value whose type says too little to check, such as any string for a choice, is left to the tool. */
type CheckedValue<Given, Declared> = unknown extends Given
  ? Given
  : [string, string] extends [Given, Declared extends string ? string : never]
    ? Given
    : Declared | null;

type Checked<Given, Declared> = {
  [Key in keyof Given]: Key extends keyof Declared ? CheckedValue<Given[Key], Declared[Key]> : Given[Key];
} & Omit<Declared, keyof Given>;

/** A known tool's known arguments are checked. A name that is any string, or arguments of no known shape, are not. */
export type CheckedArguments<Name extends string, Given> = Name extends ToolName
  ? [keyof Given] extends [never]
    ? Given
    : string extends keyof Given
      ? Given
      : Checked<Given, ToolArguments[Name]>
  : Given;

interface DetailsByAction {
  status: StatusDetails;
  record: RecordDetails;
  retract: RetractDetails;
  recheck: RecheckDetails;
  recall: RecallDetails;
  report: ReportDetails;
  check: CheckDetails;
}

export type DetailsOf<Name extends string, Given> = Record<string, unknown> &
  ([Name, Given] extends ["research_state", { action: infer Action extends keyof DetailsByAction }]
    ? DetailsByAction[Action]
    : Name extends ToolName
      ? ToolDetails[Name]
      : unknown);

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
  published?: string;
  /** These two come with `read`. */
  passages?: string;
  artifact?: string;
}

/** Whether a text seems to answer any wording of a query. */
export type Match = "strong" | "weak" | "none";

/** These come with any call whose query gives passages. */
export interface MatchDetails {
  match?: Match;
  /** The query's names, identifiers, versions and quoted phrases that the text lacks. */
  missing?: string[];
}

export interface SearchDetails extends MatchDetails {
  answer: string | null;
  results: SearchResult[];
  provider: string;
}

export interface OutlineEntry {
  offset: number;
  /** 0 where the text has no headings, and `title` is a block's opening words. */
  level: number;
  title: string;
}

export interface Assets {
  links: { url: string; text: string }[];
  images: { url: string; alt: string }[];
}

export interface ExcerptDetails extends MatchDetails {
  body: string;
  truncated: boolean;
  nextOffset: number | null;
  outline?: OutlineEntry[];
  /** Where a query's passages stand in the artifact. */
  passages?: { start: number; end: number }[];
  /** With `find`: how many places have the text, and those that are shown. */
  matchCount?: number;
  matches?: { offset: number }[];
}

interface StoredDetails extends ExcerptDetails {
  url: string;
  finalUrl: string;
  status: number;
  contentType: string;
  totalChars: number;
  artifact: string;
}

export interface PageDetails extends StoredDetails {
  title: string | null;
  author: string | null;
  published: string | null;
  fetchedAt: string;
  cached: boolean;
  backend: string;
  nextPage?: string;
  /** With `pages` and `query`: the pages that the passages came from, best first. With `urls`: those that were read, in order. */
  sources?: SourceDetails[];
  failed?: { url: string; code: string }[];
  /** With `compare`: how many sentences and rows differ, and the earlier text's artifact. */
  changes?: { added: number; removed: number; changed: number };
  comparedWith?: string;
  /** With `list`: all that match, however few the body has room for, and whether the folder is known to have no others. */
  links?: { url: string; title: string | null }[];
  isWhole?: boolean;
  offer?: string;
  assets?: Assets;
}

/** With `urls`, each source has its own verdict, count and offset. */
export interface SourceDetails
  extends Partial<Pick<PageDetails, "match" | "missing" | "matchCount" | "changes" | "nextOffset">> {
  url: string;
  title: string | null;
  artifact: string;
}

export interface ReplyDetails extends StoredDetails {
  headers: Record<string, string>;
}

export interface DataDetails {
  finalUrl?: string;
  /** With `query`: how many rows or items match. */
  matchCount?: number;
  /** Null with `sql`, and where it is so large that only the artifact holds it. With `urls`, their lists joined. */
  data: Record<string, unknown> | null;
  /** With `sql`. `rowCount` counts every row, where `rows` has only the first of very many. */
  result?: { columns: string[]; rows: (string | number | null)[][]; rowCount: number };
  /** With `urls`: those that were read, in the order given, and the others. */
  sources?: { url: string; title: string | null; artifact: string | null; data?: Record<string, unknown> | null }[];
  failed?: { url: string; code: string }[];
  truncated: boolean;
  artifact: string | null;
  totalChars?: number;
  nextOffset?: number | null;
}

export interface ReportedFinding {
  id: string;
  claim: string;
  url: string;
  title: string | null;
  quote: string;
  verified: boolean;
  link: string;
  recordedAt: string;
  /** When a copy of the page first lacked a quote that it once had. */
  goneAt?: string;
  /** What to know before relying on the quote, such as that its page was read by OCR or came only in part. */
  caveats?: string[];
}

export interface StatusDetails {
  queries: string[];
  found: string[];
  read: { url: string; artifact?: string }[];
  unread: string[];
  failed: { url: string; code: string }[];
  findings: number;
}

export interface RecordDetails {
  id: string;
  verified: boolean;
  link: string;
  passage: string | null;
}

export interface RetractDetails {
  id: string;
}

export interface RecheckedFinding extends Pick<ReportedFinding, "id" | "claim" | "url" | "quote"> {
  /** `gone` was once on the page, and `absent` never was. */
  state: "present" | "gone" | "absent" | "unreadable";
  /** What now stands nearest to a quote that is not there, or around one whose sentence or heading has changed. */
  nearest?: string | null;
  /** Why the page could not be checked. */
  reason?: string;
}

export interface RecheckDetails {
  findings: RecheckedFinding[];
}

/** One sentence of a draft, and one page that it cites. */
export interface CheckedClaim {
  text: string;
  url: string;
  /** `found` says that its quotations, figures, dates and names stand together there, and not that the page supports it. */
  state: "found" | "differs" | "unreadable" | "unchecked";
  missing: string[];
  /** Where they stand, or the nearest passage. */
  passage?: string;
  /** Why the page could not be checked. */
  reason?: string;
}

export interface CheckDetails {
  claims: CheckedClaim[];
  /** The sentences that have a figure and cite no page. */
  unsourced: string[];
}

export interface RecalledPage {
  url: string;
  title: string | null;
  fetchedAt: string;
  artifact: string;
  passage: string;
}

export interface RecallDetails extends MatchDetails {
  findings: ReportedFinding[];
  pages: RecalledPage[];
}

export interface ReportDetails {
  report: string;
  findings: ReportedFinding[];
  sources: { number: number; url: string; title: string | null }[];
}
