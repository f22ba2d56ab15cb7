import { Lexer, Marked, type MarkedToken, Tokenizer } from "marked";

export interface CitationToken {
  type: "citation";
  raw: string;
  refs: number[];
}

export type Token = MarkedToken | CitationToken;

const CITATION = /\[#\d{1,9}(?:, ?#?\d{1,9})*\]/;
const LEADING_CITATION = new RegExp(`^${CITATION.source}`);
const SPACED_CITATIONS = new RegExp(` ?${CITATION.source}`, "g");

const marked = new Marked({
  gfm: true,
  breaks: true,
  tokenizer: {
    // HTML is text here, so Markdown inside it and after it goes on being read.
    html: () => undefined,
    tag: () => undefined,
    // "[#3]: timeout" is a citation, not a link definition, which would not be shown.
    def(source) {
      return LEADING_CITATION.test(source) ? undefined : Tokenizer.prototype.def.call(this, source);
    },
  },
  extensions: [
    {
      name: "citation",
      level: "inline",
      tokenizer(source): CitationToken | undefined {
        const raw = LEADING_CITATION.exec(source)?.[0];
        if (!raw || source[raw.length] === "(") return undefined;
        return { type: "citation", raw, refs: (raw.match(/\d+/g) ?? []).map(Number) };
      },
    },
  ],
});

/** The most that a paragraph's length times its emphasis marks may be, for it to be read whole. */
const MOST_WORK = 2_000_000;

/** Up to 1,000 characters, ending before a line break if it can, else before a space. */
const PIECE = /.{1,1000}(?=\n|$)|.{1,1000}(?= )|.{1,1000}/gsu;

/**
 * Each mark that is never closed costs a scan of the rest of its paragraph, which for a long list
 * of globs takes minutes. Such a paragraph is read in pieces.
 */
class BoundedLexer extends Lexer {
  override inlineTokens(...[source, tokens = []]: Parameters<Lexer["inlineTokens"]>) {
    const work = source.length * (source.match(/[*_]/g)?.length ?? 0);
    const pieces = work > MOST_WORK ? (source.match(PIECE) ?? []) : [source];
    for (const piece of pieces) super.inlineTokens(piece, tokens);
    return tokens;
  }
}

export function tokenize(text: string): Token[] {
  try {
    return new BoundedLexer(marked.defaults).lex(text) as Token[];
  } catch {
    // Thousands of nested quotes or lists overflow the lexer's stack.
    return [{ type: "code", raw: text, text }];
  }
}

/**
 * Drops what is drawn as a citation, and leaves its look-alikes in code and links. Tokens have no
 * offsets, so each candidate is given its own as a number, and the lexer tells which are citations.
 */
export function withoutCitations(text: string): string {
  const numbered = text.replace(SPACED_CITATIONS, (found, at) => found.replace(/\[.*/, `[#${at}]`));
  const cited = new Set<number | undefined>();
  marked.walkTokens(tokenize(numbered), (token) => {
    if (token.type === "citation") cited.add((token as CitationToken).refs[0]);
  });
  return text.replace(SPACED_CITATIONS, (found, at) => (cited.has(at) ? "" : found));
}

/** The address if it is safe to link to. A relative one would point into the embedding site. */
export function safeUrl(href: string): string | undefined {
  return /^(https?:\/\/|mailto:)/i.test(href) ? href : undefined;
}
