// Puts the editor together.
import { Address } from "../shared/address.js";
import { element, everyRepaint, setText } from "../shared/dom.js";
import { listFindings } from "../shared/findings.js";
import { Viewport } from "./canvas/viewport.js";
import { bindHeader, tabs } from "./header.js";
import { SpriteList } from "./list.js";
import { Editor } from "./model/editor.js";
import { Reviews } from "./model/reviews.js";
import { discard, watch } from "./model/watch.js";
import { setBanner } from "./notices.js";
import { Output } from "./output.js";
import { animatePanel } from "./panels/animate_panel.js";
import { buildPanel } from "./panels/build_panel.js";
import { cutPanel } from "./panels/cut_panel.js";
import { devicePanel } from "./panels/device_panel.js";
import { EntryStrip } from "./panels/entry_strip.js";
import { pivotPanel } from "./panels/pivot_panel.js";
import { Playback } from "./playback.js";
import { Question } from "./question.js";
import { bindShortcuts } from "./shortcuts.js";
import { inOwnTerms, useTermsOf } from "./terms.js";
import { Tools } from "./tools.js";
import { ask } from "./transport.js";

/** Waits for a faulty project file to be mended. */
async function open() {
  for (; ; await new Promise((done) => setTimeout(done, 500))) {
    try {
      return new Editor(await ask("describe", {}), await ask("read", {}));
    } catch (fault) {
      setText(element("empty"), fault instanceof Error ? fault.message : "");
    }
  }
}

export const editor = await open();
export const output = new Output(editor);
useTermsOf(editor);
const reviews = new Reviews(editor);
const list = new SpriteList(editor, reviews);
const viewport = new Viewport();
const playback = new Playback(editor);
const question = new Question(editor);
const tools = new Tools(editor, viewport, playback, question);
const strip = new EntryStrip(editor, playback);
const panels = {
  cut: cutPanel(editor, tools, question),
  animate: animatePanel(editor, tools),
  pivot: pivotPanel(editor, tools.frame),
  device: devicePanel(editor, reviews, output),
  build: buildPanel(editor),
};

/** @param {{sprite: string, animation: string, tab: string}} linked */
function follow({ sprite, animation, tab }) {
  editor.animationName = animation;
  editor.tab = tabs.find((each) => each === tab) ?? "cut";
  return sprite;
}

const address = new Address({ sprite: "", animation: "", tab: "cut" }, (linked) => editor.show(follow(linked)));

function showFindings() {
  const {
    view,
    list: { items, findings: general },
  } = editor;
  const item = items.find(({ name }) => name === view?.name);
  const isAsked = !element("question").hidden;
  const findings = item ? reviews.findingsOf(item).filter(({ rule }) => !isAsked || rule !== "cell-guess") : general;
  const root = element("findings");
  root.hidden = editor.tab === "build" && Boolean(item);
  if (root.dataset.shown === JSON.stringify(findings)) return;
  root.dataset.shown = JSON.stringify(findings);
  const goTo = (/** @type {number} */ frame) =>
    editor.queue.add(() => {
      const { animation } = findings.find((each) => each.frame === frame) ?? {};
      if (animation) editor.chooseAnimation(animation);
      playback.player.goTo(frame);
    });
  listFindings(root, findings, goTo, inOwnTerms);
}

function update() {
  const { view, tab, draft, queue } = editor;
  document.body.dataset.tab = view ? tab : "";
  question.update();
  playback.update();
  strip.form.update(tab === "animate" && editor.hasFrames && Boolean(editor.animation));
  const applies = editor.hasFrames || (tab !== "animate" && tab !== "pivot");
  for (const each of tabs) panels[each].update(each === tab && applies);
  element("inapplicable").hidden = applies || !view;
  tools.update();
  list.update();
  showFindings();
  if (!draft.isChanged) setBanner("restored", "");
  if (queue.isBusy) return;
  setText(
    element("empty"),
    view?.sheet || view?.plain || view?.glimpse
      ? ""
      : view
        ? "It cannot be shown: see its findings."
        : "There is no art to show.",
  );
  const animation = view?.plain?.animations.some(({ name }) => name === editor.animationName)
    ? editor.animationName
    : "";
  const { sprite } = address.read();
  if (view) address.write({ sprite: view.name, animation, tab }, sprite !== "" && sprite !== view.name);
}

bindHeader(editor, viewport);
bindShortcuts({ editor, list, question, viewport, playback, tools, output });
editor.listen(update);
reviews.onChange = () => {
  list.update();
  if (editor.tab === "device") panels.device.update(true);
};
addEventListener("beforeunload", (event) => editor.draft.isChanged && event.preventDefault());
everyRepaint((time) => {
  playback.draw(time);
  strip.draw();
  viewport.draw();
});

export function offerUnsaved() {
  if (!editor.draft.restore()) return;
  setBanner("restored", "Your unsaved changes from last time are back.", {
    "Keep them": () => setBanner("restored", ""),
    "Discard them": () => discard(editor),
  });
}

offerUnsaved();
editor.queue.add(async () => {
  const sprite = follow(address.read());
  await editor.refresh(() => sprite || list.urgent[0]);
  element("list").focus();
});
reviews.work();
watch(editor);
