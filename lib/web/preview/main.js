// The preview page. Each change goes through one view, which the address holds.
/** @import { View } from "./view.js" */
import { Address } from "../shared/address.js";
import { CardList } from "../shared/cards.js";
import { Clock } from "../shared/clock.js";
import { element, everyRepaint, plural } from "../shared/dom.js";
import { severities } from "../shared/findings.js";
import { bindKeys } from "../shared/keys.js";
import { data } from "./data.js";
import { Detail } from "./detail.js";
import { Item } from "./items.js";
import { Totals } from "./totals.js";
import { bindControls, defaults, input, scale, screenOf, showInControls } from "./view.js";

/** Up to this many cards, the list is one column, and the pictures get the room. */
const fewCards = 4;

const clock = new Clock();
const items = data.sprites.flatMap((sprite) => sprite.animations.map((animation) => new Item(sprite, animation)));
const detail = new Detail(clock);
const cards = new CardList(element("cards"), items, choose, () =>
  isBrowsing() ? browse(false) : detail.player.toggle(),
);
const totals = new Totals((severity) => change({ only: view.only === severity ? "" : severity }, true));
const address = new Address(defaults, restore);
const firstItem = cards.listed[0];
let view = defaults;

function layOutCards() {
  element("cards").classList.toggle("device", view.oled === "1");
  cards.layOut(({ sprite }) => (view.oled === "1" ? sprite.device : sprite.frames), scale());
}

/** @param {View | null} before what the page shows now, if anything */
function show(before) {
  const differs = (/** @type {(keyof View)[]} */ ...keys) => !before || keys.some((key) => before[key] !== view[key]);
  const screen = screenOf(view);
  const only = severities.find((severity) => severity === view.only) ?? "";
  showInControls(view);
  if (differs("hz", "player")) for (const item of items) item.setScreen(screen);
  if (differs("zoom", "oled")) layOutCards();
  if (differs("hz", "player", "search", "only")) {
    totals.show(screen, only);
    cards.filter((item) => item.matches(view.search, only));
    element("count").textContent = `${cards.listed.length} of ${plural(items.length, "animation")}`;
  }
  const ofSprite = items.filter(({ sprite }) => sprite.name === view.sprite);
  const item = ofSprite.find(({ animation }) => animation.name === view.animation) ?? ofSprite[0] ?? firstItem;
  if (!item) return;
  if (item !== cards.selected) cards.select(item);
  detail.show(item, { screen, scale: scale(), onion: view.onion === "1", outlines: view.outlines === "1" });
}

/** @param {boolean} isStep */
function writeAddress(isStep) {
  const { sprite, animation } = cards.selected ?? {};
  const chosen = { sprite: sprite?.name ?? "", animation: sprite?.animations[1] && animation ? animation.name : "" };
  address.write({ ...view, ...chosen, ...detail.player.position }, isStep);
}

/**
 * @param {Partial<View>} changes
 * @param {boolean} isStep whether Back undoes it
 */
function change(changes, isStep) {
  const [before, { position }] = [view, detail.player];
  view = { ...view, ...changes };
  show(before);
  // The same time may be another frame on another screen.
  if (clock.paused && screenOf(before) !== screenOf(view)) detail.player.position = position;
  writeAddress(isStep);
}

/** @param {View} linked */
function restore(linked) {
  view = linked;
  show(null);
  address.follow(linked, cards.selected?.sprite.name, detail.player);
}

/** @param {Item} item */
function choose({ sprite, animation }) {
  browse(false);
  clock.set(0, clock.paused);
  change({ sprite: sprite.name, animation: animation.name }, true);
}

/** @param {boolean} isOn whether a narrow window gives all its room to the cards */
function browse(isOn) {
  element("main").classList.toggle("browsing", isOn);
  element("browse").ariaPressed = String(isOn);
  if (isOn) cards.moveFocus(0, 0);
  else document.activeElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A wide window shows the pane beside the grid, whatever the button says. */
const isBrowsing = () => !element("detail").offsetWidth;

/**
 * @param {number} across
 * @param {number} down
 * @param {() => void} otherwise
 */
const arrow = (across, down, otherwise) => () => (isBrowsing() ? cards.moveFocus(across, down) : otherwise());

/** @param {number} by */
function nudgeZoom(by) {
  input("zoom").stepUp(by);
  change({ zoom: input("zoom").value }, false);
}

element("main").className = items.length === 1 ? "single" : items.length <= fewCards ? "few" : "";
element("main").hidden = !items.length;
element("browse").onclick = () => browse(element("browse").ariaPressed !== "true");
clock.onChange = () => writeAddress(false);
bindControls(change);
bindKeys({
  ...detail.player.keys,
  ArrowLeft: arrow(-1, 0, detail.player.keys.ArrowLeft),
  ArrowRight: arrow(1, 0, detail.player.keys.ArrowRight),
  ArrowUp: arrow(0, -1, () => cards.chooseNeighbour(-1)),
  ArrowDown: arrow(0, 1, () => cards.chooseNeighbour(1)),
  Escape: () => (view.search ? change({ search: "" }, false) : browse(false)),
  "+": () => nudgeZoom(1),
  "=": () => nudgeZoom(1),
  "-": () => nudgeZoom(-1),
  o: () => input("onion").click(),
  "/": () => input("search").focus(),
});
input("search").onkeydown = ({ key }) => key !== "Enter" || !cards.listed.length || choose(cards.listed[0]);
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
