#pragma once

// The handlers that all lists of the site share: pools, queues, plans, groups, projects and grants.

#include "api/route.hpp"
#include "platform/site/edits.hpp"

namespace tenure::api {

template <class Settings>
struct Stored : Settings {
  std::int64_t id = 0;  // for paging

  BOOST_DESCRIBE_CLASS(Stored, (Settings), (id), (), ())
};

namespace detail {

// The patch as an entry with this name, once it reads as `settings`.
Result<json::value> named_patch(std::string_view text, const std::string& name,
                                const codec::Codec& settings, void* scratch);

}  // namespace detail

// `Key` is the member of a route's parameters that names an entry of `List`.
template <const platform::List& List, class Settings, class Filter, class Path,
          std::string Path::* Key>
struct Entries {
  using Reply = Stored<Settings>;

  static Result<Reply> shown(const platform::Entry& entry) {
    return Reply{TRY(platform::decode_record<Settings>(entry.record)), entry.id};
  }

  static Result<Reply> named(const Read& read, const std::string& name) {
    return shown(TRY(platform::find_entry(read, List, name)));
  }

  static Result<std::vector<Reply>> all(const Read& read, const Filter& filter) {
    std::vector<Reply> replies;
    for (const platform::Entry& entry : TRY(platform::list_entries(read, List, filter))) {
      replies.push_back(TRY(shown(entry)));
    }
    return replies;
  }

  static Result<Reply> one(const Read& read, const Path& path) { return named(read, path.*Key); }

  static Result<Later<Reply>> create(const Write& write, const Body<Settings>& settings) {
    TRY(platform::create_entry(write, List, to_json<Settings>(settings)));
    return at_once(TRY(named(write, settings.name)));
  }

  static Result<Later<Reply>> change(const Write& write, const Path& path,
                                     const Patch<Settings>& patch) {
    Settings scratch;
    return put(write, path.*Key,
               TRY(detail::named_patch(patch.text, path.*Key, codec::of<Settings>(), &scratch)));
  }

  static Result<Later<Reply>> remove(const Write& write, const Path& path) {
    Reply last = TRY(one(write, path));
    TRY(platform::remove_entry(write, List, path.*Key));
    return at_once(std::move(last));
  }

  // Lays `entry` over one that must exist.
  static Result<Later<Reply>> put(const Write& write, const std::string& name, json::value entry) {
    TRY(platform::find_entry(write, List, name));
    TRY(platform::put_entry(write, List, std::move(entry)));
    return at_once(TRY(named(write, name)));
  }
};

}  // namespace tenure::api
