// One word before a verb is a name, as in "ada has no token 3", unless it is a pronoun.
const pronoun = /^(it|this|that|there|you|they|nothing|nobody|none|neither|each|one|work) /;
const subject =
  /^\w+ (is|was|has|had|does|did|may|must|will|can|cannot|could|already|asks|heads|lacks|signs)\b/;

/**
 * The server's sentences begin in lower case, to follow "tenure: " in a terminal. This gives them
 * a capital, unless they begin with a name.
 */
export function sentence(text: string): string {
  if (subject.test(text) && !pronoun.test(text)) return text;
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
