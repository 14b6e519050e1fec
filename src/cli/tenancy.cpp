// Groups and projects, with their members, budgets and quotas.

#include "cli/entries.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"

namespace tenure::cli {
namespace {

const Parameter group_name{"NAME", "The group"};
const Parameter project_name{"NAME", "The project"};

const std::vector<Setting> budget_settings{
    {{"--min N", "The GPUs that the group is guaranteed"}, "min.gpus"},
    {{"--min-cpus N", "The same for CPUs"}, "min.cpus"},
    {{"--min-memory SIZE", "And for memory"}, "min.memory"},
    {{"--max N", "The most GPUs that it may use"}, "max.gpus"},
    {{"--max-cpus N", "The same for CPUs"}, "max.cpus"},
    {{"--max-memory SIZE", "And for memory"}, "max.memory"},
    {{"--lending PRESET", "off, cautious or open (default: the pool's)"}, "lending"}};

Family groups() {
  return {.noun = "group",
          .summary = "See and change groups, their members and their budgets",
          .settings = {{{"--funding N", "Its weight in proposals of Mins"}, "funding", true},
                       {{"--storage SIZE", "Its storage quota"}, "storage"},
                       {{"--order ORDER", "Whose work goes first: oldest or least_held"}, "order"}},
          .filters = {{"--member USER", "Only those that this user is in"}},
          .columns = {{"GROUP", "name"}, {"STORAGE", "storage"}, {"BUDGETS", "budgets"}},
          .name = "vision",
          .options = "--storage 20Ti"};
}

Family projects() {
  return {
      .noun = "project",
      .summary = "See and change projects, their members and their quotas",
      .settings = {{{"--group GROUP", "The group that owns it and pays"}, "group"},
                   {{"--parent PROJECT", "The project that it is nested in"}, "parent"},
                   {{"--plan PLAN", "Its plan (default: no caps of its own)"}, "plan"},
                   {{"--owner USER", "Instead of those three: whose personal project it is"},
                    "owner"},
                   {{"--allowance HOURS", "The GPU-hours that it may use in a term"},
                    "allowance.gpu_hours",
                    true},
                   {{"--cost-allowance N", "What it may cost in a term"}, "allowance.cost", true}},
      .filters = {{"--group GROUP", "Only those that this group pays for"},
                  {"--under PROJECT", "Only this one and those nested in it"},
                  {"--owner USER", "Only this user's personal ones"}},
      .columns = {{"PROJECT", "name"},
                  {"GROUP", "group"},
                  {"PARENT", "parent"},
                  {"PLAN", "plan"},
                  {"OWNER", "owner"},
                  {"PER USER", "per_user"}},
      .name = "llm",
      .options = "--group vision --plan small"};
}

// Of users, or of whole groups under --group.
std::string members_path(std::string_view list, const Arguments& arguments) {
  return path_of(list, arguments.text("NAME")) +
         (arguments.has("--group") ? "/groups" : "/members");
}

std::string member_path(std::string_view list, const Arguments& arguments) {
  return members_path(list, arguments) + path_of("", arguments.text("MEMBER")).substr(1);
}

std::vector<Command> member_commands(const std::string& noun, const Parameter& name,
                                     const std::string& roles, const std::string& example) {
  const std::string list = noun + "s";
  const auto members = [list](const Arguments& arguments) -> Result<int> {
    const std::string path = members_path(list, arguments) + query_of(arguments, {"--role"});
    return print_table(arguments, TRY(get_all_pages(path)), {{"MEMBER", "name"}, {"ROLE", "role"}});
  };
  const auto add = [list](const Arguments& arguments) -> Result<int> {
    json::object choice;
    if (arguments.has("--role")) choice["role"] = arguments.text("--role");
    return print_entry(arguments,
                       TRY(send({"PUT", member_path(list, arguments), write_json(choice)})));
  };
  const auto remove = [list](const Arguments& arguments) -> Result<int> {
    const std::string last = TRY(send({"DELETE", member_path(list, arguments)}));
    if (arguments.has("--json")) return print_entry(arguments, last);
    fmt::print("{}", line(fmt::format("Removed {} from {}.", arguments.text("MEMBER"),
                                      arguments.text("NAME"))));
    return 0;
  };
  const Parameter member{"MEMBER", "The user"};
  const Parameter role{"--role ROLE", roles};
  const std::string tenure = "tenure " + noun;
  return {{noun + " members",
           "List its members",
           {name, role, json_flag},
           {tenure + " members " + example},
           members},
          {noun + " add",
           "Add a member, or change their role",
           {name, member, role, json_flag},
           {tenure + " add " + example + " ada --role admin"},
           add},
          {noun + " remove",
           "Take a member out; their access ends at once",
           {name, member, json_flag},
           {tenure + " remove " + example + " ada"},
           remove}};
}

Result<int> budget(const Arguments& arguments) {
  const std::string group = path_of("groups", arguments.text("NAME"));
  json::object budget = TRY(settings_of(arguments, budget_settings));
  if (budget.empty() != arguments.has("--remove")) {
    return fail(Fault::invalid, "give what is to change, such as --min 4, or else --remove alone");
  }
  if (budget.empty()) {
    return print_entry(arguments,
                       TRY(send({"DELETE", group + path_of("budgets", arguments.text("POOL"))})));
  }
  budget["pool"] = arguments.text("POOL");
  const json::object patch{{"budgets", json::array(1, budget)}};
  return print_entry(arguments, TRY(send({"PATCH", group, write_json(patch)})));
}

Result<int> quota(const Arguments& arguments) {
  json::object amounts;
  for (const std::string key : {"gpus", "cpus", "memory"}) {
    if (arguments.has("--" + key)) amounts[key] = arguments.text("--" + key);
  }
  if (amounts.empty() != arguments.has("--remove")) {
    return fail(Fault::invalid, "give any of --gpus, --cpus and --memory, or else --remove alone");
  }
  const std::string path =
      path_of("projects", arguments.text("NAME")) +
      (arguments.has("USER") ? path_of("quotas", arguments.text("USER")) : "/quota");
  return print_entry(arguments,
                     TRY(send({amounts.empty() ? "DELETE" : "PUT", path, write_json(amounts)})));
}

Result<int> personal(const Arguments& arguments) {
  const json::object project{{"name", arguments.text("NAME")}};
  return print_entry(arguments, TRY(send({"POST", "/personal-projects", write_json(project)})));
}

}  // namespace

Subject tenancy_commands() {
  Subject subject{"People", commands_of(groups())};
  const auto append = [&](std::vector<Command> more) {
    std::ranges::move(more, std::back_inserter(subject.commands));
  };
  append(member_commands("group", group_name, "member or admin", "vision"));
  append({{"group budget",
           "Set a group's Min and Max in a pool",
           with_options({group_name, {"POOL", "The pool"}, {"--remove", "Take the budget away"}},
                        budget_settings),
           {"tenure group budget vision main --min 4 --max 12",
            "tenure group budget vision main --unset max"},
           budget}});

  append(commands_of(projects()));
  std::vector<Command> members =
      member_commands("project", project_name, "member, manager or admin", "llm");
  for (Command& command : members) {
    command.parameters.push_back({"--group", "Whole groups as members, not users"});
  }
  append(std::move(members));
  append({{"project quota",
           "Set how much one user may use in a project at once",
           {project_name,
            {"[USER]", "Whose (default: that of all who have none of their own)"},
            {"--gpus N", "GPUs"},
            {"--cpus N", "CPUs"},
            {"--memory SIZE", "Memory"},
            {"--remove", "Lift it"},
            json_flag},
           {"tenure project quota llm --gpus 2", "tenure project quota llm ada --gpus 4"},
           quota},
          {"project personal",
           "Make a project of your own; all of yours share one plan",
           {{"NAME", "Its name"}, json_flag},
           {"tenure project personal ada-scratch"},
           personal}});
  return subject;
}

}  // namespace tenure::cli
