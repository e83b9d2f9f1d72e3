// The page of a diff.
/** @import { Item } from "./items.js" */
import { Address } from "../shared/address.js";
import { CardList } from "../shared/cards.js";
import { Clock } from "../shared/clock.js";
import { element, everyRepaint, find } from "../shared/dom.js";
import { bindKeys } from "../shared/keys.js";
import { data } from "./data.js";
import { Detail } from "./detail.js";
import { itemsOf } from "./items.js";

const defaults = { sprite: "", animation: "", frame: "", ms: "", search: "" };
const search = find("search", HTMLInputElement);
const clock = new Clock();
const items = data.sprites.flat().flatMap(itemsOf);
const detail = new Detail(clock, choose);
const cards = new CardList(element("cards"), items, choose, () => detail.player.toggle());
const address = new Address(defaults, restore);
const firstItem = cards.listed[0];

/** @param {boolean} isStep */
function writeAddress(isStep) {
  const chosen = { sprite: cards.selected?.diff.name ?? "", animation: cards.selected?.name ?? "" };
  address.write({ ...chosen, ...detail.player.position, search: search.value }, isStep);
}

/** @param {string} words */
function filter(words) {
  search.value = words;
  cards.filter((item) => item.matches(words));
}

/** @param {Item} item */
function choose(item) {
  clock.set(0, clock.paused);
  cards.select(item);
  detail.show(item);
  writeAddress(true);
}

/** @param {typeof defaults} linked */
function restore(linked) {
  filter(linked.search);
  const ofSprite = items.filter(({ diff }) => diff.name === linked.sprite);
  const item = ofSprite.find(({ name }) => name === linked.animation) ?? ofSprite[0] ?? firstItem;
  if (item) {
    cards.select(item);
    detail.show(item);
  }
  address.follow(linked, item?.diff.name, detail.player);
}

/** @param {string} words */
function searchFor(words) {
  filter(words);
  writeAddress(false);
}

const layOutCards = () => cards.layOut(({ latest }) => latest.sprite.frames);

element("totals").textContent = data.totals;
element("main").className = items.length === 1 ? "single" : items.length <= 4 ? "few" : "";
element("main").hidden = search.hidden = !items.length;
search.oninput = () => searchFor(search.value);
clock.onChange = () => writeAddress(false);
bindKeys({
  ...detail.player.keys,
  ArrowUp: () => cards.chooseNeighbour(-1),
  ArrowDown: () => cards.chooseNeighbour(1),
  Escape: () => searchFor(""),
  "/": () => search.focus(),
});
layOutCards();
restore(address.read());
addEventListener("resize", () => {
  layOutCards();
  if (cards.selected) cards.select(cards.selected);
});
new ResizeObserver(() => detail.layOut()).observe(element("detail"));
everyRepaint((time) => {
  clock.advance(time);
  cards.draw(clock);
  detail.draw();
});
