import type { CallContext } from "../context.js";
import type { ReportDetails } from "../core/contract.js";
import { untrusted } from "../core/fence.js";
import type { ToolOutput } from "../core/output.js";
import { count, oneLine } from "../core/text.js";

/** The session's findings as Markdown, with numbered sources. */
export async function report(context: CallContext): Promise<ToolOutput<ReportDetails>> {
  const findings = (await context.ledger.sessionFindings(context)).map(({ session: _, ...finding }) => finding);
  if (findings.length === 0) {
    return {
      parts: ['This session has no findings. Add one with action "record", or see earlier ones with "recall".'],
      details: { report: "", findings, sources: [] },
    };
  }
  const titles = new Map<string, string | null>();
  for (const { url, title } of findings) titles.set(url, title ?? titles.get(url) ?? null);
  const sources = [...titles].map(([url, title], index) => ({ number: index + 1, url, title }));
  const numbers = new Map(sources.map(({ url, number }) => [url, number]));
  const entries = findings.map(({ claim, url, quote, verified, link }) =>
    verified
      ? `- ${claim} [${numbers.get(url)}]\n  > ${oneLine(quote)} ([in context](${link}))`
      : `- **UNVERIFIED:** ${claim} [${numbers.get(url)}]\n  Not confirmed on the page: "${oneLine(quote)}"`,
  );
  const list = sources.map(({ number, url, title }) => `${number}. ${title ? `${title}: ` : ""}${url}`);
  const markdown = `## Findings\n\n${entries.join("\n")}\n\n## Sources\n\n${list.join("\n")}`;
  const verified = findings.filter((finding) => finding.verified).length;
  const summary = `${count(findings.length, "finding")}, ${verified} verified. "Verified" means that the quoted words are on the page, not that the claim is true.`;
  return { parts: [summary, untrusted(markdown)], details: { report: markdown, findings, sources } };
}
