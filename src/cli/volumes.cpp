#include "cli/volumes.hpp"

#include <fmt/format.h>

#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/prompt.hpp"
#include "cli/subjects.hpp"
#include "http/url.hpp"
#include "platform/storage/volume.hpp"
#include "site/site_file.hpp"

namespace tenure::cli {
namespace {

using platform::Level;
using platform::Volume;

std::string owner_of(const Volume& volume) { return volume.project.value_or(volume.group); }

std::string list_text(const std::vector<Volume>& volumes) {
  Table table({{"ID", Align::right},
               {"VOLUME"},
               {"LANE"},
               {"USED", Align::right},
               {"SIZE", Align::right},
               {"ACCESS"},
               {"PROJECTS"}});
  std::string notes;
  for (const Volume& volume : volumes) {
    const std::string name = owner_of(volume) + "/" + volume.name;
    table.add({std::to_string(volume.id), name, volume.lane, rounded(volume.used),
               volume.size ? rounded(*volume.size) : "-", std::string(to_word(volume.access)),
               volume.projects.empty() ? "-" : fmt::to_string(fmt::join(volume.projects, ", "))});
    if (volume.full) notes += line(name + " is full: work that starts can only read it.");
    if (volume.trouble) notes += line(name + " could not be measured: " + *volume.trouble);
  }
  return table.text() + notes + "Sizes are measured, not enforced by the file system.\n";
}

std::string one_text(const Volume& volume) {
  if (!volume.projects.empty() || volume.archive) return list_text({volume});
  return list_text({volume}) + line(fmt::format("No work sees it before `tenure volume bind {}/{} "
                                                "PROJECT`.",
                                                volume.group, volume.name));
}

Result<int> call_on(const Arguments& arguments, Call call) {
  call.path.insert(0, TRY(volume_path(arguments.text("VOLUME"))));
  return show(arguments, call, one_text);
}

Result<int> list(const Arguments& arguments) {
  const std::string query = query_of(arguments, {"--group", "--project"});
  return present(arguments, TRY(get_all_pages("/volumes" + query)), list_text);
}

Result<int> create(const Arguments& arguments) {
  if (!arguments.has("--size")) return fail(Fault::invalid, "give a --size, such as 100Gi");
  platform::NewVolume volume{.name = arguments.text("NAME"), .projects = arguments.all("--bind")};
  TRY(read_option(arguments, "--group", volume.group));
  TRY(read_option(arguments, "--project", volume.project));
  TRY(read_option(arguments, "--size", volume.size));
  TRY(read_option(arguments, "--lane", volume.lane));
  TRY(read_option(arguments, "--members", volume.members));
  return show(arguments, {"POST", "/volumes", to_json_text(volume)}, one_text);
}

Result<int> resize(const Arguments& arguments) {
  platform::VolumeChange change;
  TRY(read_option(arguments, "SIZE", change.size));
  return call_on(arguments, {"PATCH", "", to_json_text(change)});
}

Result<int> remove(const Arguments& arguments) {
  const std::string path = TRY(volume_path(arguments.text("VOLUME")));
  if (!arguments.has("--yes")) {
    const Volume volume = TRY(read_reply<Volume>(TRY(send({"GET", path}))));
    const auto typed = ask(fmt::format("All its files will be lost. Type '{}'", volume.name));
    if (typed.value_or("") != volume.name) {
      return fail(Fault::invalid, "nothing was deleted; type the volume's name, or give --yes");
    }
  }
  return show(
      arguments, {"DELETE", path}, +[](const Volume& volume) {
        return line(fmt::format("Deleted volume {}/{}.", owner_of(volume), volume.name));
      });
}

auto binding(const char* method) {
  return [=](const Arguments& arguments) {
    return call_on(arguments, {method, path_of("projects", arguments.text("PROJECT"))});
  };
}

std::string access_text(const std::vector<platform::VolumeUser>& users) {
  Table table({{"USER"}, {"ACCESS"}, {"DECIDED BY"}, {"SET"}});
  for (const platform::VolumeUser& user : users) {
    table.add({user.user, std::string(to_word(user.access)), std::string(to_word(user.path)),
               user.set ? "singly" : "by default"});
  }
  return table.text();
}

Result<int> access(const Arguments& arguments) {
  const std::string path = TRY(volume_path(arguments.text("VOLUME"))) + "/access";
  return present(arguments, TRY(get_all_pages(path + query_of(arguments, {"--project"}))),
                 access_text);
}

Result<int> allow(const Arguments& arguments) {
  std::optional<Level> level;
  if (arguments.text("LEVEL") != "default") TRY(read_option(arguments, "LEVEL", level));
  if (arguments.has("--everyone") == arguments.has("USER") || (!level && !arguments.has("USER"))) {
    return fail(Fault::invalid, "name users, or else give none, read or write with --everyone");
  }
  platform::AccessChange change{arguments.find("--project")};
  if (arguments.has("--everyone")) change.everyone = level;
  for (const std::string& user : arguments.all("USER")) change.users[user] = level;
  TRY(send(
      {"PATCH", TRY(volume_path(arguments.text("VOLUME"))) + "/access", to_json_text(change)}));
  return access(arguments);
}

Result<int> quota(const Arguments& arguments) {
  return show(
      arguments, {"GET", path_of("groups", arguments.text("GROUP")) + "/storage"},
      +[](const platform::GroupStorage& storage) {
        return fmt::format("Quota {}, allocated {}, used {}.\n",
                           storage.quota ? rounded(*storage.quota) : "none",
                           rounded(storage.allocated), rounded(storage.used));
      });
}

std::string settings_text(const site::Storage& storage) {
  Table table({{""}, {""}});
  for (const site::StorageLane& lane : storage.lanes) {
    table.add({lane.name, lane.storage_class ? "storage class " + *lane.storage_class
                                             : lane.folder.value_or("not mapped")});
  }
  for (const std::string& folder : storage.host_folders) table.add({"host folder", folder});
  table.add({"keep_work", to_text(storage.keep_work.value_or(Duration{}))});
  return table.text();
}

}  // namespace

Result<std::string> volume_path(std::string_view name) {
  if (name.starts_with('@')) return path_of("volumes", name.substr(1));
  const std::size_t slash = name.find('/');
  const std::string own(name.substr(slash + 1));
  if (own.empty()) return fail(Fault::invalid, "{} names no volume", in_quotes(name));
  auto found = TRY(
      read_reply<std::vector<Volume>>(TRY(get_all_pages("/volumes?name=" + http::escape(own)))));
  if (slash != std::string_view::npos) {
    std::erase_if(found, [&](const Volume& one) { return owner_of(one) != name.substr(0, slash); });
  }
  if (found.size() == 1) return fmt::format("/volumes/{}", found[0].id);
  if (found.empty()) {
    return fail(Fault::not_found, "you have no volume {}; see `tenure volume list`",
                in_quotes(name));
  }
  return fail(Fault::invalid, "{} volumes are named {}; say which, as in {}/{} or @{}",
              found.size(), in_quotes(own), owner_of(found[0]), own, found[0].id);
}

Subject volume_commands() {
  const Parameter volume{"VOLUME", "NAME, OWNER/NAME or @ID"};
  const Parameter project{"PROJECT", "A project that the group pays for or is in"};
  const Parameter by_project{"--project NAME", "For the members of this project"};
  return {
      "Storage",
      {{.name = "volume", .summary = "Keep files that outlive work"},
       {"volume list",
        "Show volumes, their use and your access",
        {{"--group NAME", "Only this group's"}, {"--project NAME", "Only those in it"}, json_flag},
        {"tenure volume list --project llm"},
        list},
       {"volume create",
        "Make a volume, which work sees at /volumes/NAME",
        {{"NAME", "Its name"},
         {"--size SIZE", "Such as 100Gi; it counts against the group's quota"},
         {"--group NAME", "The group that owns it"},
         {"--project NAME", "Or the project"},
         {"--bind PROJECT...", "Bind a group's volume into this project"},
         {"--lane LANE", "shared-rwx (the default), legacy-rwx or fast-rwo"},
         {"--members LEVEL",
          "The access of its owner's members: none, read or write (the default)"},
         json_flag},
        {"tenure volume create runs --project llm --size 100Gi",
         "tenure volume create datasets --group vision --size 2Ti --members read --bind llm"},
        create},
       {"volume show",
        "Measure a volume, and show it",
        {volume, json_flag},
        {"tenure volume show datasets"},
        [](const Arguments& arguments) { return call_on(arguments, {"POST", "/measure"}); }},
       {"volume resize",
        "Change a volume's size",
        {volume, {"SIZE", "The new size"}, json_flag},
        {"tenure volume resize datasets 3Ti"},
        resize},
       {"volume delete",
        "Delete a volume and its files",
        {volume, {"--yes", "Do not ask first"}, json_flag},
        {"tenure volume delete llm/runs"},
        remove},
       {"volume bind",
        "Let a project's work mount a group's volume",
        {volume, project, json_flag},
        {"tenure volume bind datasets llm"},
        binding("PUT")},
       {"volume unbind",
        "Take it out of the project",
        {volume, project, json_flag},
        {"tenure volume unbind datasets llm"},
        binding("DELETE")},
       {"volume access",
        "Show who may read and write a volume",
        {volume, by_project, json_flag},
        {"tenure volume access datasets --project llm"},
        access},
       {"volume allow",
        "Set access for some users, or for all",
        {volume,
         {"LEVEL", "none, read, write or default"},
         {"[USER...]", "Whose"},
         {"--everyone", "Make it the default, and forget single settings"},
         by_project,
         json_flag},
        {"tenure volume allow datasets write ada grace",
         "tenure volume allow datasets read --everyone --project llm"},
        allow},
       {"volume quota",
        "Show how much of a group's storage is taken",
        {{"GROUP", "The group"}, json_flag},
        {"tenure volume quota vision"},
        quota},
       {"volume settings",
        "Show the site's lanes and host folders",
        {json_flag},
        {"tenure volume settings"},
        [](const Arguments& arguments) {
          return show(arguments, {"GET", "/storage"}, settings_text);
        }}}};
}

}  // namespace tenure::cli
