#include <algorithm>

#include "base/html.hpp"
#include "base/quantity.hpp"
#include "simulator/comparison.hpp"
#include "simulator/summary.hpp"

namespace tenure::simulator {
namespace {

constexpr std::size_t colours = 6;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --ink: #1d2430; --soft: #5b6575; --line: #dde2ea; --card: #f6f8fb; --gain: #0b7a4b; --loss: #c0362c }
@media (prefers-color-scheme: dark) { :root { --ink: #e6eaf0; --soft: #9aa5b5; --line: #333b48; --card: #1b212b; --gain: #58d39a; --loss: #ff8a80 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { margin-top: 2.2rem } h3 { margin: 0; font-size: 1rem }
p, li, small, th { color: var(--soft) }
.a0 { --own: #8892a0 } .a1 { --own: #2f7ed8 } .a2 { --own: #e08a1e } .a3 { --own: #1fa187 } .a4 { --own: #b05cc6 } .a5 { --own: #d6577b }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: .8rem }
.card { background: var(--card); border-radius: .5rem; padding: .9rem }
.card small { display: block; min-height: 2.6em; line-height: 1.3 }
.bar { display: grid; grid-template-columns: 5.5rem 1fr 4rem; gap: .5rem; align-items: center }
.bar span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap } .bar b { text-align: right }
i { display: block; height: .8rem; min-width: 2px; background: var(--own); border-radius: 2px }
.key { margin-right: 1rem; white-space: nowrap } .key i { display: inline-block; width: .8rem; margin-right: .3rem }
svg { width: 100% } svg text { fill: var(--soft); font-size: 13px } svg line { stroke: var(--line) }
polyline { fill: none; stroke: var(--own); stroke-width: 2; stroke-linejoin: round }
.wide { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .35rem .6rem; border-bottom: 1px solid var(--line); white-space: nowrap }
td i { height: .3rem } .gains { color: var(--gain) } .loses { color: var(--loss) }
)";

std::string bar(std::size_t index, double value, double most) {
  return fmt::format(R"(<i class="a{}" style="width:{:.1f}%"></i>)", index % colours,
                     most > 0 ? 100 * value / most : 0);
}

std::string card_of(const Measure& measure, const Comparison& comparison) {
  double most = 0;
  for (const Alternative& one : comparison.alternatives)
    most = std::max(most, measure.value(one).value_or(0));
  std::string html = fmt::format(R"(<div class="card"><h3>{}</h3><small>{}</small>)", measure.title,
                                 measure.meaning);
  for (std::size_t index = 0; const Alternative& one : comparison.alternatives) {
    const std::optional<double> value = measure.value(one);
    html += fmt::format(
        R"(<div class="bar"><span title="{0}">{0}</span><div>{1}</div><b>{2}</b></div>)",
        html_text(one.name), value ? bar(index, *value, most) : "",
        value.transform(measure.text).value_or("–"));
    ++index;
  }
  return html + "</div>\n";
}

std::string chart_of(const Comparison& comparison) {
  constexpr double left = 45;
  constexpr double width = 945;
  constexpr int bottom = 210;
  const Report& first = comparison.alternatives.front().report;
  std::string keys;
  std::string svg;
  for (int step = 0; step <= 4; ++step) {
    const int y = bottom - 50 * step;
    svg += fmt::format(
        R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/><text x="38" y="{3}" text-anchor="end">{4}%</text>)",
        left, left + width, y, y + 4, 25 * step);
    svg += fmt::format(R"(<text x="{}" y="232" text-anchor="{}">{}</text>)",
                       left + width * step / 4, step == 4 ? "end" : "middle",
                       roughly((first.measured_until - first.measured_from) * step / 4));
  }
  for (std::size_t index = 0; const Alternative& one : comparison.alternatives) {
    std::string points;
    for (double part = 0.5; const double use : one.use) {
      points +=
          fmt::format("{:.0f},{:.1f} ", left + width * part++ / static_cast<double>(one.use.size()),
                      bottom - 2 * use);
    }
    svg += fmt::format(R"(<polyline class="a{}" points="{}"/>)", index % colours, points);
    keys += fmt::format(R"(<span class="key a{}"><i></i>{}</span> )", index++ % colours,
                        html_text(one.name));
  }
  return fmt::format(
      R"(<p>{}</p><svg viewBox="0 0 1000 240" role="img" aria-label="GPUs in use over time">{}</svg>)",
      keys, svg);
}

std::string row_of(const GroupFigures& first, const Comparison& comparison) {
  const auto wait_in = [&](const Alternative& one) {
    const GroupFigures* own = one.report.of(first.group);
    return own == nullptr ? 0.0 : static_cast<double>(own->mean_wait.value_or(Duration{}).count());
  };
  const double most = std::ranges::max(comparison.alternatives | std::views::transform(wait_in));
  std::string html = fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td>", html_text(first.group),
                                 to_text(first.min_gpus), first.workloads);
  for (std::size_t index = 0; const Alternative& one : comparison.alternatives) {
    html += "<td>";
    if (const GroupFigures* own = one.report.of(first.group)) {
      html += roughly(own->mean_wait);
      if (own->refused > 0) html += fmt::format(" <small>{} refused</small>", own->refused);
      if (const auto effect = one.effects.find(first.group);
          effect != one.effects.end() && effect->second != Effect::same) {
        html += fmt::format(R"( <b class="{0}">{0}</b>)", to_word(effect->second));
      }
      html += bar(index, wait_in(one), most);
    }
    html += "</td>";
    ++index;
  }
  return html + "</tr>\n";
}

}  // namespace

std::string page_of(const Comparison& comparison) {
  const Alternative& first = comparison.alternatives.front();
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>What if: {0}</title><style>{1}</style></head><body>
<h1>What if: {0}</h1>
<p>{2} jobs over {3} on {4} GPUs, replayed by Tenure's scheduler. Evicted jobs start again from nothing.</p>
<div class="cards">
)",
                                 html_text(comparison.history), style, first.report.workloads,
                                 roughly(first.report.measured_until - first.report.measured_from),
                                 to_text(first.report.gpus));
  for (const Measure& measure : measures()) html += card_of(measure, comparison);
  html += "</div>\n<h2>GPUs in use</h2>\n" + chart_of(comparison);
  html += fmt::format(R"(<h2>Who gains, and who loses</h2>
<p>Each group's mean wait, against that under {}.</p>
<div class="wide"><table><tr><th>Group</th><th>Min</th><th>Jobs</th>)",
                      html_text(first.name));
  for (const Alternative& one : comparison.alternatives)
    html += fmt::format("<th>{}</th>", html_text(one.name));
  html += "</tr>\n";
  for (const GroupFigures& group : first.report.groups) html += row_of(group, comparison);
  html += "</table></div>\n";
  if (!comparison.notes.empty()) html += "<h2>What was assumed</h2>\n<ul>";
  for (const std::string& note : comparison.notes)
    html += fmt::format("<li>{}</li>\n", html_text(note));
  return html + (comparison.notes.empty() ? "" : "</ul>") + "</body></html>\n";
}

}  // namespace tenure::simulator
