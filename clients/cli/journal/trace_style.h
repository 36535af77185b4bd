#pragma once

namespace backseat::cli {

inline constexpr const char* kTraceStyle = R"css(
:root { color-scheme: light dark; --page: #f5f5f8; --card: #fff; --ink: #1c1c24; --faint: #666676;
  --line: #dcdce4; --good: #187a43; --warn: #a35c00; --bad: #c9263a; --mark: #6d5dfc }
@media (prefers-color-scheme: dark) {
  :root { --page: #141419; --card: #1e1e26; --ink: #ececf2; --faint: #9c9cae; --line: #34343f;
    --good: #4cc784; --warn: #f0ad4a; --bad: #ff6b7a } }
body { display: flex; flex-direction: column; max-width: 72rem; margin: 0 auto; padding: 2rem 1.5rem;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere }
header { order: -1; margin-bottom: 1.5rem }
h1 { margin: 0; font-size: 1.6rem }
p { margin: .3rem 0 }
.completed { --tone: var(--good) }
.refused { --tone: var(--faint) }
.partial, .unknown { --tone: var(--warn) }
.unsound { --tone: var(--bad) }
nav { display: flex; flex-wrap: wrap; gap: 3px; margin-top: .7rem }
nav a { width: 12px; height: 22px; border-radius: 3px; background: var(--tone) }
main { margin-left: 6px; padding-left: 1.4rem; border-left: 2px solid var(--line) }
article { position: relative; margin-bottom: 1.2rem; padding: 1rem 1.2rem; background: var(--card);
  border: 1px solid var(--line); border-radius: 10px; scroll-margin: 1rem }
article::before { content: ""; position: absolute; top: 1.4rem; left: calc(-1.4rem - 8px);
  width: 12px; height: 12px; border-radius: 50%; background: var(--tone) }
article.unsound, article:target { border-color: var(--tone) }
h2, .facts, footer { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1rem }
h2 { margin: 0; font-size: 1.05rem; font-weight: 600 }
h2 b, .app, .facts, small, figcaption, .open { color: var(--faint); font-weight: 400 }
.facts, small, figcaption, footer { font-size: .82rem }
.outcome { color: var(--tone) }
.steps { margin: .6rem 0; padding-left: 2rem }
.steps small { margin-left: 1rem }
.action { font: .88rem ui-monospace, monospace }
.element { font-weight: 600 }
.note { padding-left: .7rem; border-left: 3px solid var(--tone) }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; margin: .7rem 0 }
figure { margin: 0; cursor: zoom-in; outline: 0 }
figure:focus { grid-column: 1 / -1; cursor: default }
svg { display: block; border: 1px solid var(--line); border-radius: 6px; background: var(--page) }
.good { color: var(--good) }
.good::before { content: "\2713\a0" }
.bad { color: var(--bad); font-weight: 600 }
.bad::before { content: "\2717\a0" }
.loss { display: block }
)css";

}  // namespace backseat::cli
