const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);

function create(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// ---- Time: the same whole-number rules as `celmill timeline` ----

const divideUp = (a, b) => Math.floor((a + b - 1) / b);
const divideNearest = (a, b) => Math.floor((a + Math.floor(b / 2)) / b);

/** An animation under one refresh rate and player. An `hz` of 0 is the art's own time. */
class Timeline {
  constructor(animation, hz, player) {
    const [num, den] = animation.rate;
    const shortest = animation.cycle.reduce((least, [, hold]) => Math.min(least, hold), Infinity);
    const lengthOf = (hold) => {
      if (!hz || player === "exact") return hold;
      if (player === "countdown") return divideUp(hold * den * hz, num);
      if (data.stagger) return divideNearest(hold * data.stagger, shortest);
      return Math.max(1, divideNearest(hold * den * hz, num));
    };
    Object.assign(this, { animation, hz, num, den, countsSteps: !hz || player === "exact" });
    // Time is counted in ticks: steps for the exact player, and refreshes for the other two.
    let total = 0;
    this.ends = animation.cycle.map(([, hold]) => (total += lengthOf(hold)));
    this.ticks = total;
  }

  tickAt(ms) {
    const refresh = Math.floor(((ms + 1) * this.hz - 1) / 1000);
    if (!this.countsSteps) return refresh;
    const seen = this.hz ? Math.floor((refresh * 1000) / this.hz) : ms;
    return Number((BigInt(seen) * BigInt(this.num)) / BigInt(this.den * 1000));
  }

  /** The first millisecond that shows `tick`, or a later one if it is skipped. */
  startOf(tick) {
    const exact = this.countsSteps ? divideUp(tick * this.den * 1000, this.num) : 0;
    if (!this.hz) return exact;
    return Math.floor(((this.countsSteps ? divideUp(exact * this.hz, 1000) : tick) * 1000) / this.hz);
  }

  /** The place in the cycle, and the tick at which that cycle began. */
  placeAt(ms) {
    const tick = this.tickAt(ms);
    const within = this.animation.once ? Math.min(tick, this.ticks - 1) : tick % this.ticks;
    let [low, high] = [0, this.ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (within < this.ends[middle]) high = middle;
      else low = middle + 1;
    }
    return { entry: low, cycleStart: this.animation.once ? 0 : tick - within };
  }

  frameAt(ms) {
    return this.animation.cycle[this.placeAt(ms).entry][0];
  }

  startOfEntry(entry, cycleStart = 0) {
    return this.startOf(cycleStart + (this.ends[entry - 1] ?? 0));
  }
}

// ---- Pictures ----

const pictures = new Map();

/** The image of a data URL, or null until it is decoded. Only what is looked at gets decoded. */
function picture(url) {
  if (!pictures.has(url)) pictures.set(url, Object.assign(new Image(), { src: url, onload: redrawAll }));
  const image = pictures.get(url);
  return image.complete ? image : null;
}

function cellOf(sprite, frame) {
  return [(frame % sprite.columns) * sprite.w, Math.floor(frame / sprite.columns) * sprite.h, sprite.w, sprite.h];
}

/** Clears the canvas, and draws each [frame, opacity] on it. */
function drawFrames(canvas, sprite, url, layers) {
  const image = picture(url);
  if (canvas.width !== sprite.w || canvas.height !== sprite.h) [canvas.width, canvas.height] = [sprite.w, sprite.h];
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, sprite.w, sprite.h);
  for (const [frame, opacity] of image ? layers : []) {
    context.globalAlpha = opacity;
    context.drawImage(image, ...cellOf(sprite, frame), 0, 0, sprite.w, sprite.h);
  }
}

/** The largest whole zoom at which a size fits a box; a fraction if it is too large for it. */
function zoomToFit(w, h, boxW, boxH) {
  const fit = Math.min(boxW / w, boxH / h);
  return fit >= 1 ? Math.floor(fit) : fit;
}

function setZoom(canvas, sprite, zoom) {
  Object.assign(canvas.style, { width: `${sprite.w * zoom}px`, height: `${sprite.h * zoom}px` });
}

// ---- The clock ----

const clock = { ms: 0, paused: false, last: null };
const now = () => Math.floor(clock.ms);

function setPaused(paused) {
  clock.paused = paused;
  element("pause").textContent = paused ? "Play" : "Pause";
}

function seek(ms) {
  clock.ms = Math.min(Math.max(0, ms), 2 ** 32 - 1);
  setPaused(true);
  draw();
}

function step(direction) {
  const { timeline } = selected;
  const startAt = (ms) => {
    const { entry, cycleStart } = timeline.placeAt(ms);
    return timeline.startOfEntry(entry, cycleStart);
  };
  const { entry, cycleStart } = timeline.placeAt(now());
  seek(direction > 0 ? timeline.startOfEntry(entry + 1, cycleStart) : startAt(Math.max(0, startAt(now()) - 1)));
}

// ---- The list of animations ----

const cards = new Map();
const inView = new Set();
let selected = null;

const watcher = new IntersectionObserver(
  (changes) =>
    changes.forEach(({ target, isIntersecting }) => inView[isIntersecting ? "add" : "delete"](cards.get(target))),
  { root: element("cards"), rootMargin: "200px" },
);

function addCard(sprite, animation) {
  const played = new Set(animation.cycle.map(([frame]) => frame));
  const findings = sprite.findings.filter(
    ({ frame, rule }) => frame === null || played.has(frame) || rule === "unused-frame",
  );
  const faults = findings.filter(({ severity }) => severity !== "note");
  const button = create("button", "", "card");
  const canvas = create("canvas");
  button.title = animation.title;
  button.append(
    canvas,
    create("span", animation.title),
    create("small", `${sprite.w}x${sprite.h}, ${animation.summary.split(" at ")[0]}`),
  );
  if (faults.length) button.append(create("b", faults.length));
  const words = [animation.title, ...findings.map(({ rule }) => rule)].join(" ").toLowerCase();
  const card = { sprite, animation, findings, faults, button, canvas, words, shown: null };
  button.onclick = () => select(card);
  cards.set(button, card);
  element("cards").append(button);
  watcher.observe(button);
}

function drawCard(card) {
  // One that plays once starts again after a rest, or it would be over before it is seen.
  const { timeline, sprite } = card;
  const replays = card.animation.once && !clock.paused;
  const frame = timeline.frameAt(replays ? now() % (timeline.startOf(timeline.ticks) + 1000) : now());
  if (frame === card.shown) return;
  card.shown = card.canvas.dataset.frame = frame;
  drawFrames(card.canvas, sprite, element("oled").checked ? sprite.oled : sprite.colour, [[frame, 1]]);
}

function search() {
  const terms = element("search").value.toLowerCase().split(/\s+/);
  for (const card of cards.values()) card.button.hidden = !terms.every((term) => card.words.includes(term));
  element("count").textContent = `${listed().length} of ${cards.size} animations`;
}

const listed = () => [...cards.values()].filter(({ button }) => !button.hidden);

function selectNeighbour(direction) {
  const all = listed();
  const next = all[all.indexOf(selected) + direction];
  if (!next) return;
  select(next);
  next.button.focus();
}

// ---- The selected animation ----

let shownEntry = null;
let eventsUpTo = null; // the entries since time 0 whose events have been shown

function select(card) {
  selected?.button.removeAttribute("aria-current");
  selected = card;
  card.button.setAttribute("aria-current", "true");
  if (!clock.paused) clock.ms = 0;
  layOutDetail();
  draw();
}

function findingItem({ frame, severity, message, rule }) {
  const button = create("button", `${message} [${rule}]`, severity);
  const entry = selected.animation.cycle.findIndex(([played]) => played === frame);
  button.onclick = () => entry >= 0 && seek(selected.timeline.startOfEntry(entry));
  const item = create("li");
  item.append(button);
  return item;
}

function layOutDetail() {
  const { sprite, animation, timeline, findings, faults } = selected;
  const length = timeline.startOf(timeline.ticks);
  const played = timeline.countsSteps ? "" : `; this player takes ${length} ms`;
  element("title").textContent = animation.title;
  element("summary").textContent = `${sprite.w}x${sprite.h}, ${animation.summary}${played}`;
  element("flash").textContent =
    `OLED; ${sprite.flash === null ? "too big" : `${sprite.flash} bytes of flash`} as ${sprite.layout}`;
  element("scrub").max = length - 1;
  element("findings").replaceChildren(...findings.map(findingItem));
  element("stretches").replaceChildren();
  animation.cycle.forEach(([frame], entry) => {
    const rules = faults.filter((fault) => fault.frame === frame).map(({ rule }) => rule);
    const [from, to] = [timeline.startOfEntry(entry), timeline.startOfEntry(entry + 1)];
    const block = create("div", frame, rules.length ? "faulty" : "");
    const events = animation.events[entry] ?? [];
    block.title = [`frame ${frame}, ${from} to ${to} ms`, ...events, ...rules].join("; ");
    if (events.length) block.dataset.events = events.length;
    block.style.flex = `${to - from} 0 0`;
    block.onclick = () => seek(from);
    element("stretches").append(block);
  });
  const room = ((element("detail").clientWidth - 72) / 2) * (element("zoom").value / 3);
  for (const id of ["colour-view", "oled-view"])
    setZoom(element(id), sprite, zoomToFit(sprite.w, sprite.h, room, room));
  element("events").hidden = !Object.keys(animation.events).length;
  shownEntry = eventsUpTo = null;
}

function drawSheet(sprite, current) {
  const image = picture(sprite.rects ? data.sheets[sprite.sheet] : sprite.colour);
  if (!image) return;
  const canvas = element("sheet");
  const zoom = Math.min(6, zoomToFit(image.width, image.height, element("detail").clientWidth - 40, 1200));
  [canvas.width, canvas.height] = [Math.ceil(image.width * zoom), Math.ceil(image.height * zoom)];
  const context = canvas.getContext("2d");
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const outline = (frame, colour, width) => {
    const [x, y, w, h] = (sprite.rects?.[frame] ?? cellOf(sprite, frame)).map((value) => value * zoom);
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.strokeRect(x + width / 2, y + width / 2, w - width, h - width);
  };
  sprite.files.forEach((_, frame) => outline(frame, "#14161d80", 1));
  selected.faults.forEach(({ frame }) => frame !== null && outline(frame, "#ff6b5e", 2));
  outline(current, "#ffc857", 2);
}

/** Outlines the frame's boxes and marks its pivot, over the colour view. Returns the same in words. */
function drawGeometry(sprite, frame) {
  const { pivot, boxes } = sprite.geometry[frame] ?? sprite.geometry[0];
  const placed = (text, className, place) => {
    const mark = create("div", text, className);
    const [left, top, width, height] = place.map((value, i) => `${(100 * value) / (i % 2 ? sprite.h : sprite.w)}%`);
    Object.assign(mark.style, { left, top }, width && { width, height });
    return mark;
  };
  const marks = boxes.map(({ name, rect }) => placed(name, "box", rect));
  if (pivot) marks.push(placed("", "pivot", [pivot.x, pivot.y]));
  element("geometry").replaceChildren(...(element("outlines").checked ? marks : []));
  const words = boxes.map(({ name, rect: [x, y, w, h] }) => `${name} ${x},${y} ${w}x${h}`);
  return pivot ? [`pivot ${pivot.x},${pivot.y}`, ...words] : words;
}

/** Lists the latest events, newest first, with those of entries that were too short to see. Paused, the entry's own. */
function drawEvents(entry, cycleStart) {
  const mostShown = 8;
  const { animation, timeline } = selected;
  const { length } = animation.cycle;
  const list = element("events");
  const upTo = (cycleStart / timeline.ticks) * length + entry + 1;
  if (list.hidden || upTo === eventsUpTo) return;
  if (clock.paused || eventsUpTo === null || upTo < eventsUpTo) {
    list.replaceChildren();
    eventsUpTo = upTo - 1;
  }
  for (let passed = Math.max(eventsUpTo, upTo - mostShown * length); passed < upTo; ++passed) {
    const ms = timeline.startOfEntry(passed % length, Math.floor(passed / length) * timeline.ticks);
    for (const name of animation.events[passed % length] ?? []) list.prepend(create("span", `${name} at ${ms} ms`));
  }
  while (list.children.length > mostShown) list.lastChild.remove();
  eventsUpTo = upTo;
}

function drawDetail() {
  const { sprite, animation, timeline } = selected;
  const { entry, cycleStart } = timeline.placeAt(now());
  element("scrub").value = now() - timeline.startOf(cycleStart);
  if (document.activeElement !== element("time")) element("time").value = now();
  drawEvents(entry, cycleStart);
  if (entry === shownEntry) return;
  const blocks = element("stretches").children;
  element("stretches").querySelector(".current")?.classList.remove("current");
  blocks[entry].classList.add("current");
  shownEntry = entry;

  const frameOf = (offset) => animation.cycle.at((entry + offset) % animation.cycle.length)[0];
  const frame = frameOf(0);
  const ghosts = element("onion").checked
    ? [
        [frameOf(-1), 0.35],
        [frameOf(1), 0.2],
      ]
    : [];
  drawFrames(element("colour-view"), sprite, sprite.colour, [...ghosts, [frame, 1]]);
  drawFrames(element("oled-view"), sprite, sprite.oled, [[frame, 1]]);
  drawSheet(sprite, frame);
  const geometry = drawGeometry(sprite, frame);
  element("now").textContent = [`frame ${frame} of ${sprite.files[frame]}`, ...geometry].join("; ");
}

// ---- Putting it together ----

function draw() {
  inView.forEach(drawCard);
  if (selected) drawDetail();
}

function redrawAll() {
  for (const card of cards.values()) card.shown = null;
  shownEntry = null;
}

function applyControls() {
  const room = 32 * element("zoom").value;
  const [hz, player] = [Number(element("hz").value), element("player").value];
  element("cards").style.setProperty("--room", `${room}px`);
  for (const card of cards.values()) {
    card.timeline = new Timeline(card.animation, hz, player);
    setZoom(card.canvas, card.sprite, zoomToFit(card.sprite.w, card.sprite.h, room + 24, room));
  }
  redrawAll();
  if (selected) layOutDetail();
  draw();
}

function nudgeZoom(by) {
  element("zoom").stepUp(by);
  applyControls();
}

const keys = {
  " ": () => setPaused(!clock.paused),
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => selectNeighbour(-1),
  ArrowDown: () => selectNeighbour(1),
  Home: () => seek(0),
  "+": () => nudgeZoom(1),
  "=": () => nudgeZoom(1),
  "-": () => nudgeZoom(-1),
  o: () => element("onion").click(),
  "/": () => element("search").focus(),
};

function onKey(event) {
  const { target, key } = event;
  const isTyping =
    target.matches("select, input:not([type=checkbox], #scrub)") || (key === " " && target.matches("[type=checkbox]"));
  if (key === "Escape") target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, key)) return;
  event.preventDefault();
  keys[key]();
}

function animate(time) {
  if (!clock.paused) clock.ms += time - (clock.last ?? time);
  clock.last = time;
  draw();
  requestAnimationFrame(animate);
}

for (const hz of [...new Set([24, 30, 50, 60, 120, 144, data.hz || 60])].sort((a, b) => a - b)) {
  element("hz").append(new Option(`${hz} Hz`, hz));
}
element("hz").value = data.hz;
element("player").value = data.player;
for (const sprite of data.sprites) sprite.animations.forEach((animation) => addCard(sprite, animation));

for (const id of ["zoom", "hz", "oled", "onion", "outlines"]) element(id).oninput = applyControls;
element("player").oninput = () => {
  // Players differ only on a screen.
  if (element("hz").value === "0") element("hz").value = 60;
  applyControls();
};
element("search").oninput = search;
element("pause").onclick = keys[" "];
element("back").onclick = keys.ArrowLeft;
element("forward").onclick = keys.ArrowRight;
element("time").onfocus = () => setPaused(true);
for (const id of ["time", "scrub"]) element(id).oninput = ({ target }) => seek(Math.floor(Number(target.value)));
document.onkeydown = onKey;
window.onresize = applyControls;

applyControls();
search();
select(cards.values().next().value);
requestAnimationFrame(animate);
