// Proposals of Mins: from files, and from a live site.

#include <filesystem>

#include "base/file.hpp"
#include "base/table.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/replays.hpp"
#include "cli/subjects.hpp"
#include "platform/planning/history.hpp"
#include "platform/planning/review.hpp"
#include "simulator/comparison.hpp"
#include "simulator/summary.hpp"
#include "site/compile.hpp"

namespace tenure::cli {
namespace {

using simulator::percent;
using simulator::roughly;

std::string advice_text(const simulator::Advice& advice) {
  std::vector<Column> columns{{"GROUP"}, {"POOL"}};
  for (const char* title : {"FUNDING", "USE", "DEMAND", "FLOOR", "MIN", "MEAN WAIT", "GUARANTEED"})
    columns.push_back({title, Align::right});
  columns.push_back({""});
  Table table(std::move(columns));
  for (const simulator::ProposedMin& min : advice.mins) {
    const simulator::GroupFigures& before = *advice.today.of(min.group);
    const simulator::GroupFigures& after = *advice.proposed.of(min.group);
    const simulator::Effect effect = effect_on(before, after);
    table.add({min.group, min.pool, percent(min.funding_share), percent(min.use_share),
               percent(min.demand_share), to_text(min.floor),
               to_text(min.today) + " -> " + to_text(min.proposed),
               roughly(before.mean_wait) + " -> " + roughly(after.mean_wait),
               percent(before.guaranteed_share) + " -> " + percent(after.guaranteed_share),
               effect == simulator::Effect::same ? "" : std::string(to_word(effect))});
  }
  const simulator::Report& before = advice.today;
  const simulator::Report& after = advice.proposed;
  return table.text() + fmt::format(
                            "\nIn a replay of {} workloads: mean wait {} -> {}, GPU time within "
                            "Min {} -> {}, refused {} -> {}.\n",
                            before.workloads, roughly(before.mean_wait), roughly(after.mean_wait),
                            percent(before.guaranteed_share), percent(after.guaranteed_share),
                            before.refused, after.refused);
}

Result<int> advise(const Arguments& arguments) {
  TRY(check_output(arguments, "--write-site", {arguments.text("FILE"), arguments.text("--trace")}));
  std::optional<int> bound;
  if (const auto text = arguments.find("--largest-change"))
    bound = TRY(in_file("--largest-change", site::parse_percent(*text, 1)));
  simulator::Scenario scenario =
      TRY(read_replay(arguments, arguments.text("FILE"), arguments.find("--trace"), std::nullopt));
  if (scenario.jobs.empty())
    return fail(Fault::invalid, "there is no work to go by; give a history with --trace");
  print_assumptions(scenario.notes);
  const std::string site = scenario.site_file;
  const simulator::Advice advice = TRY(simulator::advise(std::move(scenario), bound));
  if (const auto path = arguments.find("--write-site"))
    TRY(write_output(*path, TRY(with_mins(site, advice.mins))));
  return present(arguments, to_json_text(advice), advice_text);
}

std::string review_text(const platform::MinReview& review) {
  std::string text = "There is no proposal yet. `tenure review propose` makes one.\n";
  if (const auto& proposal = review.proposal) {
    text = advice_text(*proposal) + fmt::format("Proposed at {}. ", local_time(proposal->made_at)) +
           (proposal->applied_at ? fmt::format("Applied at {}.\n", local_time(proposal->applied_at))
                                 : "`tenure review apply` applies it.\n");
  }
  if (!review.next_due) return text;
  return text + fmt::format("The next review is due at {}, and is {}.\n",
                            local_time(review.next_due), to_word(review.review));
}

auto on_review(std::string method, std::string path) {
  return [call = Call{.method = std::move(method),
                      .path = std::move(path),
                      .patience = std::chrono::hours{1}}](const Arguments& arguments) {
    return show(arguments, call, review_text);
  };
}

struct Exported {
  std::string site_file;
  std::string trace_file;
  std::int64_t workloads = 0;
};
BOOST_DESCRIBE_STRUCT(Exported, (), (site_file, trace_file, workloads))

Result<int> export_history(const Arguments& arguments) {
  const auto history = TRY(read_reply<platform::OwnHistory>(
      TRY(send({"GET", "/history" + query_of(arguments, {"--from"})}))));
  const std::filesystem::path folder = arguments.text("FOLDER");
  std::error_code ignored;  // writing then fails, and says why
  std::filesystem::create_directories(folder, ignored);
  for (const char* name : {"site.yaml", "jobs.csv"}) {
    if (!std::filesystem::exists(folder / name, ignored)) continue;
    return fail(Fault::conflict, "{} is there already; name a new folder",
                (folder / name).native());
  }
  TRY(write_output(folder / "site.yaml", history.site));
  TRY(write_output(folder / "jobs.csv", history.trace));
  const Exported made{folder / "site.yaml", folder / "jobs.csv", history.workloads};
  return present(
      arguments, to_json_text(made), +[](const Exported& files) {
        return fmt::format("Wrote site.yaml, and {} workloads in jobs.csv.\n", files.workloads);
      });
}

}  // namespace

std::vector<Command> advice_commands() {
  return {{"advise",
           "Propose Mins from a history, with no server",
           {{"FILE", "A site file with nodes and today's Mins"},
            {"--trace HISTORY", "What has run"},
            {"--largest-change PERCENT", "Of each group's Min, such as 25% (default: any)"},
            {"--write-site FILE", "Write the site file with the proposed Mins"},
            json_flag},
           {"tenure advise site.yaml --trace jobs.csv --write-site next.yaml"},
           advise},
          {"export-history",
           "Write the site and the work that it has run into a folder, for simulate, compare and "
           "advise",
           {{"FOLDER", "It gets site.yaml and jobs.csv"},
            {"--from TIME", "In RFC 3339 (default: half a year ago)"},
            json_flag},
           {"tenure export-history autumn"},
           export_history},
          {"review",
           "Show the last proposal of Mins, with its replayed effect",
           {json_flag},
           {"tenure review"},
           on_review("GET", "/review")},
          {"review propose",
           "Make a proposal now",
           {json_flag},
           {"tenure review propose"},
           on_review("POST", "/review/propose")},
          {"review apply",
           "Give the groups the proposed Mins",
           {json_flag},
           {"tenure review apply"},
           on_review("POST", "/review/apply")}};
}

}  // namespace tenure::cli
