/** Any text as LaTeX that every engine compiles without a package. */
import { withoutControls } from '../../core/report/wrap-text.ts';

const GREEK =
  'αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho ' +
  'ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ' +
  'ΥUpsilon ΦPhi ΨPsi ΩOmega';

const COMMANDS: Record<string, string> = {
  ...Object.fromEntries(Array.from('&%$#_{}', (letter) => [letter, `\\${letter}`])),
  ...Object.fromEntries(GREEK.split(' ').map((entry) => [entry[0]!, `$\\${entry.slice(1)}$`])),
  '\\': String.raw`\textbackslash{}`,
  '~': String.raw`\textasciitilde{}`,
  '^': String.raw`\textasciicircum{}`,
  '<': String.raw`\textless{}`,
  '>': String.raw`\textgreater{}`,
  '|': String.raw`\textbar{}`,
  // After the \\ that ends a row, these two would be read as its arguments.
  '[': '{[}',
  '*': '{*}',
  '°': String.raw`$^\circ$`,
  '±': String.raw`$\pm$`,
  '×': String.raw`$\times$`,
  '−': '$-$',
};

/** What pdfLaTeX's default fonts can set. */
const PRINTABLE = /(?![ÐÞðþ÷ĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~À-ž“”‘’–—…]/u;

/** Prints a character if the engine reads Unicode and the font has it, and otherwise its code. */
export const UNICODE_COMMAND = String.raw`\providecommand{\unicodechar}[2]{\ifdefined\Umathchar\iffontchar\font"#1 #2\else{[}U+#1]\fi\else{[}U+#1]\fi}`;

function latexLetter(letter: string): string {
  const code = letter.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return COMMANDS[letter] ?? (PRINTABLE.test(letter) ? letter : String.raw`\unicodechar{${code}}{${letter}}`);
}

/** In letters, allowing for a character that is printed as its code. */
export function latexWidth(letter: string): number {
  return letter in COMMANDS || PRINTABLE.test(letter) ? 1 : 10;
}

/** A line may break after a character that is printed as its code, as CJK text has no spaces. */
export function latexText(text: string): string {
  return Array.from(
    withoutControls(text).toWellFormed().normalize(),
    (letter) => latexLetter(letter) + (latexWidth(letter) > 1 ? String.raw`\allowbreak{}` : ''),
  ).join('');
}
