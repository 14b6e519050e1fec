#include "backends/kubernetes/watch.hpp"

#include "base/rest.hpp"

namespace tenure::backends::kubernetes {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr milliseconds first_pause{50};
constexpr milliseconds longest_pause{3000};
constexpr milliseconds until_it_may_exist{60'000};
constexpr Duration stream_lasts{300};

}  // namespace

Watch::Watch(const Client& client, const Kind& kind, const std::string& query, Listener listener)
    : client_(client),
      path_(kind.path() + "?" + query),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::optional<Error> Watch::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void Watch::run(const std::stop_token& stop) {
  milliseconds pause{};
  while (rest(stop, pause)) {
    const bool lists = version_.empty();
    const auto began = std::chrono::steady_clock::now();
    const Result<> outcome = lists ? list() : follow(stop);
    const bool is_absent = !outcome && outcome.error().fault == Fault::not_found;
    if (lists && (outcome || is_absent)) has_listed_ = true;
    // A stream that ends at once counts as a failure, or a server that ends each would be flooded.
    const bool went_well = outcome && (lists || std::chrono::steady_clock::now() - began > 1s);
    pause = went_well ? 0ms : std::clamp(2 * pause, first_pause, longest_pause);
    if (is_absent) pause = until_it_may_exist;
    const std::scoped_lock lock(mutex_);
    failure_ = outcome || is_absent ? std::nullopt : std::optional(outcome.error());
  }
}

Result<> Watch::list() {
  std::set<std::string> missing = known_;
  version_ = TRY(client_.list(path_, [&](const Json& object) {
    const std::string uid = text_at(object, "/metadata/uid");
    missing.erase(uid);
    known_.insert(uid);
    listener_.changed(uid, object);
  }));
  for (const std::string& uid : missing) {
    known_.erase(uid);
    listener_.gone(uid);
  }
  return {};
}

Result<> Watch::follow(const std::stop_token& stop) {
  std::string unread;
  http::Fetching how = client_.fetching();
  how.stop = stop;
  how.sink = [&](std::string_view piece) {
    unread += piece;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = unread.find('\n', start)) != std::string::npos;) {
      hear(parse_json(std::string_view(unread).substr(start, end - start)).value_or(nullptr));
      start = end + 1;
    }
    unread.erase(0, start);
  };
  const std::string path =
      fmt::format("{}&watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                  path_, stream_lasts.count(), version_);
  Result<http::Response> reply = http::fetch(client_.request("GET", path), how);
  // Whatever it dislikes, such as a version from before it was restored, a new list will do.
  if (reply && reply->status >= 400) version_.clear();
  if (!stop.stop_requested()) TRY(client_.judged(std::move(reply)));
  return {};
}

void Watch::hear(const Json& event) {
  const std::string type = text_at(event, "/type");
  const Json& object = at(event, "/object");
  if (type == "ERROR" || type.empty()) version_.clear();
  if (version_.empty()) return;
  version_ = text_at(object, "/metadata/resourceVersion");
  if (type == "BOOKMARK") return;
  const std::string uid = text_at(object, "/metadata/uid");
  known_.insert(uid);
  listener_.changed(uid, object);
  if (type != "DELETED") return;
  known_.erase(uid);
  listener_.gone(uid);
}

}  // namespace tenure::backends::kubernetes
