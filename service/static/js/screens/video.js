// The camera's screen: placing it, a round that this device or another is filming, or a recording.

import { h, whenChanged } from "../dom.js";
import { gameLink, go, moveOn, roundLink, videoLink } from "../navigation.js";
import { withBadges } from "../parts/badges.js";
import { once, titleBar } from "../parts/controls.js";
import { confirmed } from "../parts/dialogs.js";
import { offerSecurePage } from "../parts/joining.js";
import { announce } from "../parts/notices.js";
import { questionPart } from "../provisional/question.js";
import { stopFilming } from "../video/actions.js";
import { hasLiveCamera } from "../video/camera.js";
import { capture, thisDevice } from "../video/capture.js";
import { filmedGame, roundNumber } from "../video/filmed.js";
import { leftoverKeys, tappedLeft } from "../video/leftovers.js";
import { lastWay, rememberWay, WAYS } from "../video/memory.js";
import { recordingPanel } from "../video/recording.js";
import { placementCheck, setupView } from "../video/setup.js";
import { stage } from "../video/stage.js";
import { stepView } from "../video/steps.js";
import { alertBanner, alertCodes } from "../video/tallies.js";
import { upload } from "../video/upload.js";
import { t } from "../words.js";

const TABS = ["setup", ...WAYS, "recording"];
const SPOKEN_EVERY_MS = 3000;
/** The frame rate and the lag change with no news from the service. */
const REDRAWN_EVERY_MS = 1000;

/** @type {import("../navigation.js").Screen} */
export async function videoScreen(signal, gameId, asked) {
  const way = TABS.includes(asked) ? asked : WAYS[0];
  const [heading, words, body, alerts] = [
    h("span"),
    h("div.words"),
    h("div.stack"),
    h("div.stack", { role: "status" }),
  ];
  const [links, button] = [h("div.quiet-actions"), h("div")];
  const [drawWords, drawBody, drawAlerts, drawLinks, drawButton] = [words, body, alerts, links, button].map(
    whenChanged,
  );
  const keys = leftoverKeys((player, cards) => tappedLeft.add(gameId, filmed.scene, player, cards));
  const byName = questionPart({ speaks: true });
  const running = h("section.panel.running", words, body, keys.element, alerts);
  const actionBar = h("div.action-bar", button);
  const [picture, recording] = [stage(signal, gameId), way === "recording" && recordingPanel(gameId)];
  const advice = way === "setup" ? placementCheck(signal, update) : () => null;
  /** @type {import("../video/filmed.js").Filmed} */
  let filmed;
  let [summary, spoken, firstBacks] = ["", "", -1];

  /** Another device is filming, or has a round under way. */
  function isOthers() {
    const { scene } = filmed;
    return Boolean(scene?.device && scene.device !== thisDevice && (scene.filming || scene.under_way));
  }

  /** Reading the table would end the round that is being filmed. */
  const wouldEndRound = () => way === "live" && Boolean(filmed.scene?.under_way);

  function begin(take) {
    if (way === "recording" || filmed.game.winner || !hasLiveCamera()) return;
    if (way === "setup") return capture.running && capture.gameId === gameId ? undefined : capture.start(gameId, way);
    if (!take && (isOthers() || wouldEndRound())) return;
    // Counting the backs of a watched round is a check, and the next round is watched again.
    if (!(lastWay() === "watch" && filmed.question)) rememberWay(way);
    capture.start(gameId, way, take);
  }

  async function takeOver() {
    if (!isSecureContext) return offerSecurePage();
    const key = wouldEndRound() ? "video.read" : "video.take";
    const ask = () => confirmed(t(`${key}-ask`), [t(`${key}-hint`)], t(key), { no: t("cancel") });
    if (!(isOthers() || wouldEndRound()) || (await ask())) begin(true);
  }

  async function stop() {
    if (await stopFilming(filmed)) moveOn(gameLink(filmed.game));
  }

  /** @returns {import("../video/steps.js").View} */
  function view(players) {
    const { game, scene, question } = filmed;
    const isFilming = capture.gameId === gameId && (way === "setup" || capture.way === way);
    const start = { key: wouldEndRound() ? "video.read" : "video.take", run: takeOver, look: ".primary" };
    if (way === "setup") return { ...setupView(game, advice()), ...(!isFilming && { button: start }) };
    const isShown = scene && (scene.seat || (isFilming ? scene.device === thisDevice : isOthers() || scene.under_way));
    if (!isShown)
      return { title: t(`way.${way}-title`), hint: t(`way.${way}-hint`), ...(!isFilming && { button: start }) };
    const step = stepView(filmed, players);
    const more = [
      question && scene.way !== "live" && { key: "video.waiting", run: () => go(roundLink(game)) },
      !isFilming && start,
      (isFilming || scene.under_way) && scene.way !== "live" && { key: "video.stop", run: stop },
    ];
    return {
      ...step,
      hint: isOthers() ? t(scene.filming ? "video.elsewhere" : "video.paused") : step.hint,
      links: [...(step.links ?? []), ...more.filter(Boolean).map((link) => ({ ...link, look: "" }))],
    };
  }

  function update() {
    if (signal.aborted || !filmed) return;
    const { game, scene } = filmed;
    if (game.winner) return moveOn(gameLink(game));
    const players = withBadges(game.players).filter((player) => player.status === "playing");
    heading.textContent = WAYS.includes(way) ? t("round.title", { n: roundNumber(filmed) }) : t("video.title");
    byName.update(filmed);
    if (recording) recording.update(filmed);
    running.hidden = actionBar.hidden = Boolean(recording) && !scene?.seat;
    if (running.hidden) return;
    const shown = view(players);
    const shape = (control) => control && [control.key, control.look, Boolean(control.run)];
    summary = shown.summary ?? "";
    actionBar.hidden = !shown.button;
    picture.element.classList.toggle("aside", Boolean(shown.leftovers) && scene.step === "leftovers");
    words.classList.toggle("under-way", Boolean(scene?.under_way) && !isOthers() && !scene.seat && way !== "setup");
    drawWords([shown.title, shown.hint], () => [h("h2", shown.title), h("p", shown.hint)]);
    drawBody([shown.title, shown.facts, players], () => shown.body?.());
    keys.update(shown.leftovers ?? [], scene);
    drawAlerts(alertCodes(scene), () => alertCodes(scene).map(alertBanner));
    drawLinks(shown.links?.map(shape) ?? [], () => shown.links?.map((link) => control("button.link", link, players)));
    drawButton(
      shape(shown.button) ?? null,
      () => shown.button && control("button.button.large.wide", shown.button, players),
    );
    picture.update(players, scene);
    if (capture.way === "live" && scene?.way === "live" && scene.device === thisDevice) leaveWhenRead(scene);
  }

  /** A control stays in the page while the counts change, so it looks up what it does when it is tapped. */
  function control(selector, { key, run, look = "" }, players) {
    const onclick = once(() => {
      const { button, links = [] } = view(players);
      const now = [button, ...links].find((each) => each?.key === key);
      if (now?.run) return now.run();
    });
    return h(`${selector}${look}`, { "data-key": key, disabled: !run, onclick }, t(key));
  }

  function leaveWhenRead(scene) {
    // Someone who comes back to a spread that was complete already wants to stay.
    if (firstBacks < 0 || !("backs" in scene.taken)) firstBacks = scene.taken.backs ?? 0;
    if (scene.taken.backs === scene.total && scene.total !== firstBacks) moveOn(roundLink(filmed.game));
  }

  await filmedGame(signal, gameId, (fresh) => {
    const isFirst = !filmed;
    filmed = fresh;
    // A camera that was opened for another tab isn't left on behind this one.
    if (isFirst && !capture.running && (recording || (way !== "setup" && isOthers()))) capture.release();
    if (isFirst) begin(false);
    update();
  });
  for (const source of [capture, upload, tappedLeft]) source.addEventListener("change", update, { signal });
  const speak = () => {
    if (summary && summary !== spoken) announce(summary);
    spoken = summary;
  };
  const timers = [setInterval(speak, SPOKEN_EVERY_MS), setInterval(update, REDRAWN_EVERY_MS)];
  signal.addEventListener("abort", () => timers.forEach(clearInterval));

  return h(
    "div.video-screen",
    titleBar(heading, gameLink({ id: gameId }), t("nav.sheet")),
    tabs(gameId, way),
    recording ? recording.element : picture.element,
    h("div.column", byName.element, running, links),
    actionBar,
  );
}

function tabs(gameId, way) {
  const tab = (other) => {
    const href = videoLink({ id: gameId }, other);
    const onclick = (event) => {
      event.preventDefault();
      moveOn(href);
    };
    return h("a", { href, "aria-current": other === way ? "page" : null, onclick }, t(`way.${other}`));
  };
  return h("nav.segments.way-tabs", { "aria-label": t("video.ways") }, TABS.map(tab));
}
