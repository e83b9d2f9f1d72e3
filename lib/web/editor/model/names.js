/**
 * The first of "box", "box2", "box3"... that is free.
 * @param {string} stem
 * @param {string[]} taken
 */
export function unusedName(stem, taken) {
  let name = stem;
  for (let number = 2; taken.includes(name); ++number) name = `${stem}${number}`;
  return name;
}
