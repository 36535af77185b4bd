import { call, Feed } from "./api.js";
import { showAsks } from "./asks.js";
import { complain, part, sentence } from "./dom.js";
import { showFleet } from "./fleet.js";
import { showHistory } from "./history.js";
import { Stage } from "./stage.js";
import { showStatus, statusOf } from "./status.js";
import { Takeover } from "./takeover.js";

const HISTORY_STEP = 30;
const MOST_HISTORY = 990;

const desktop = new URLSearchParams(location.search).get("desktop") ?? "";
const feed = new Feed({ desktop, large: "", history: HISTORY_STEP }, take, cutOff);
const stage = new Stage((key) => {
  followsAgents = false;
  show(key);
});
const takeover = new Takeover(desktop, stage);
/** Until the person picks a picture. */
let followsAgents = true;
let isFleet = false;

/** @param {string} key */
function show(key) {
  if (key === stage.key || !stage.has(key)) return;
  stage.show(key);
  feed.change({ large: key });
}

/**
 * @param {unknown} error
 * @param {boolean} retrying
 */
function cutOff(error, retrying) {
  showStatus(part("status"), retrying ? ["Reconnecting", "warn"] : ["Not connected", "bad"]);
  part("trouble").textContent = sentence(error);
  document.body.classList.add("stale");
  stage.frame = undefined;
}

/** @param {"fleet" | "desktop"} view */
function connected(view) {
  part("trouble").textContent = "";
  document.body.classList.remove("stale");
  part(view).hidden = false;
}

/** @param {DesktopState} state */
function showState(state) {
  const { info, asks, pictures } = state;
  connected("desktop");
  showStatus(part("status"), statusOf(state));
  document.title = `[Backseat console] ${statusOf(state)[0]}`;
  const hadFocus = ["stop", "resume"].includes(document.activeElement?.id ?? "");
  part("stop").hidden = info.stop !== undefined;
  part("resume").hidden = !info.stop;
  if (hadFocus) part(info.stop ? "resume" : "stop").focus();
  takeover.show(info);
  stage.list(pictures);
  showAsks(desktop, state, (ask) => {
    show(`window:${ask.window?.id ?? ""}`);
    return takeover.isOurs ? Promise.resolve() : takeover.begin();
  });
  if (stage.has(stage.key)) return;
  stage.show("");
  show(`window:${asks[0]?.window?.id ?? ""}`);
  if (!stage.key) show((pictures.find(({ app }) => app) ?? pictures[0])?.key ?? "");
}

/** @param {News} news */
async function take(news) {
  isFleet ||= news.type === "fleet";
  if (news.type === "fleet") connected("fleet");
  if (isFleet) part("stop").hidden = true;
  if (news.type === "lost" && news.desktop === desktop) return cutOff(news.message, true);
  if (isFleet) return showFleet(news);
  if (news.type === "state") showState(news);
  if (news.type === "blank") stage.blank(news.key, news.message);
  if (news.type === "frame") {
    await stage.draw(news);
    takeover.focus();
  }
  if (news.type === "acting") {
    if (followsAgents) show(`window:${news.window}`);
    stage.act(news);
  }
  if (news.type === "history") {
    const { history } = feed.order;
    part("earlier").hidden = !showHistory(desktop, news, history) || history >= MOST_HISTORY;
  }
}

part("name").textContent = desktop;
part("stop").onclick = () => call(desktop, "stop").catch(complain);
part("resume").onclick = () => call(desktop, "resume").catch(complain);
part("earlier").onclick = () => feed.change({ history: feed.order.history + HISTORY_STEP });
feed.change({});
