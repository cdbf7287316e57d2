// The one or two letters that stand for a name on a badge.

/** A flag, or a letter, digit or emoji with all that joins it. Televisions have no `Intl.Segmenter`. */
const LETTER =
  /\p{Regional_Indicator}{2}|[\p{L}\p{N}\p{S}](?:\u200d\p{S}|[\p{M}\p{Emoji_Modifier}\p{Grapheme_Extend}])*/gu;

/** No space, dot or hyphen is one. @param {string} word @returns {string[]} */
const lettersOf = (word) => word.match(LETTER) || [];

/**
 * `[initial, ...letters that could follow it]`: first those that begin the name's other words, then the rest.
 * @param {string} name
 */
function optionsOf(name) {
  const words = name.split(/[\s-]+/).map(lettersOf);
  const [[first = "?", ...rest] = [], ...others] = words.filter((word) => word.length);
  const later = [...rest, ...others.flatMap((word) => word.slice(1))].map((letter) => letter.toLowerCase());
  return [first.toUpperCase(), ...others.map(([letter]) => letter.toUpperCase()), ...later];
}

/**
 * Each differs from the others. Names with one initial add a letter that the others lack: Ben and Bea are Bn and Ba.
 * @param {string[]} names
 */
export function initials(names) {
  const options = names.map(optionsOf);
  const taken = new Set();
  return options.map(([first, ...letters], seat) => {
    const rivals = options.filter((other, at) => at !== seat && other[0] === first).map((other) => other.slice(1));
    const own = letters.filter((letter) => !rivals.some((rival) => rival.includes(letter)));
    const seconds = [...(rivals.length ? own : [""]), ...letters, "", String(seat + 1)];
    const label = first + seconds.find((second) => !taken.has((first + second).toLowerCase()));
    taken.add(label.toLowerCase());
    return label;
  });
}
