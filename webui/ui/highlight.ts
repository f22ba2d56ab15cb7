import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

/** Longer code stays plain, since some grammars take quadratic time. */
const MOST_CHARS = 12_000;

const GRAMMARS = {
  bash,
  c,
  diff,
  go,
  ini,
  java,
  json,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
};

/** Languages that borrow a close relative's grammar, to keep the bundle small. */
const RELATIVES = {
  bash: ["shell", "console"],
  c: ["cpp", "c++"],
  java: ["kotlin", "kt", "csharp", "cs", "scala"],
  typescript: ["javascript", "js", "jsx", "mjs"],
};

for (const [name, grammar] of Object.entries(GRAMMARS)) hljs.registerLanguage(name, grammar);
for (const [languageName, aliases] of Object.entries(RELATIVES)) {
  hljs.registerAliases(aliases, { languageName });
}

/** Code as coloured spans. highlight.js escapes the code, and adds only its own `span` tags. */
export function highlight(code: string, language: string): unknown {
  if (code.length > MOST_CHARS || !hljs.getLanguage(language)) return code;
  return unsafeHTML(hljs.highlight(code, { language, ignoreIllegals: true }).value);
}
