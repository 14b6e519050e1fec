#include "api/service.hpp"

#include "api/console.hpp"
#include "api/events.hpp"
#include "api/field.hpp"
#include "api/oidc_pages.hpp"
#include "api/problem.hpp"
#include "api/session.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/platform.hpp"

namespace tenure::api {
namespace {

using platform::Access;
using platform::Platform;
using Parameters = std::map<std::string, std::string>;

// A route with its path split, once for all requests.
struct Form {
  const Route* route;
  std::vector<std::string_view> parts;
};

const std::vector<Form>& all_forms() {
  static const std::vector<Form> forms = [] {
    std::vector<Form> all;
    for (const Route& route : all_routes())
      all.push_back({&route, split(route.operation.path, '/')});
    return all;
  }();
  return forms;
}

// The path's parameters, if it has that form.
std::optional<Parameters> match(const Form& form, const std::vector<std::string>& path) {
  if (form.parts.size() != path.size()) return std::nullopt;
  Parameters parameters;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::string_view part = form.parts[i];
    if (part.starts_with('{')) {
      parameters.emplace(part.substr(1, part.size() - 2), path[i]);
    } else if (part != path[i]) {
      return std::nullopt;
    }
  }
  return parameters;
}

Target named_by(const Route& route, const Parameters& parameters) {
  const auto part = [&](const char* name) {
    return parameters.contains(name) ? parameters.at(name) : "";
  };
  Target target{.project = part("project"),
                .group = part("group"),
                .pool = part("pool"),
                .user = part("user")};
  if (route.operation.path.starts_with("/api/v1/workloads/{id}") ||
      route.operation.path.starts_with("/api/v1/workspaces/{id}")) {
    target.workload = WorkloadId{parse_integer(part("id")).value_or(0)};
  }
  return target;
}

// Refuses what a route would otherwise pass over in silence.
Result<Route::Call> prepare(const Route& route, Parameters parameters, const http::Target& target,
                            std::string_view body, Target& about) {
  for (const auto& [name, value] : target.query) {
    if (route.parameters == nullptr) {
      return fail(Fault::invalid, "this takes no parameters, but was given {}", in_quotes(name));
    }
    if (!parameters.emplace(name, value).second) {
      return fail(Fault::invalid, "the parameter {} is given twice", in_quotes(name));
    }
  }
  if (route.body == nullptr && !route.takes_upload && !body.empty() && trimmed(body) != "{}") {
    return fail(Fault::invalid, "this takes no body, but was given {}", in_quotes(body));
  }
  return route.prepare({std::move(parameters), body, about});
}

// Work for the platform that keeps what `produce` gives in `into`.
template <class Context, class T>
Platform::Work<Context> keep(T& into, const std::function<Result<T>(const Context&)>& produce) {
  return [&](const Context& context) -> Result<> {
    into = TRY(produce(context));
    return {};
  };
}

Result<> admit(Platform& platform, const Access& access) {
  return platform.read(access, [](const Read& /*admitted*/) { return Result<>{}; });
}

Result<Text> run(Platform& platform, Access access, const Result<Route::Call>& call) {
  Text text;
  if (const auto* reader = call ? std::get_if<Route::Reader>(&*call) : nullptr) {
    TRY(platform.read(access, keep(text, *reader)));
    return text;
  }
  // A request that cannot be read may not have named its target.
  if (!call && !access.permission.name.empty()) access.permission = platform::signed_in;
  // Strangers learn nothing from a bad request, and never take the writer's time.
  TRY(admit(platform, access));
  if (!call) return std::unexpected(call.error());
  if (const auto* stepper = std::get_if<Route::Stepper>(&*call)) {
    return (*stepper)({platform, access});
  }
  if (const auto* viewer = std::get_if<Route::Viewer>(&*call)) {
    TRY(platform.view(access, keep(text, *viewer)));
    return text;
  }
  Later<Text> later;
  const auto change = keep(later, std::get<Route::Changer>(*call));
  const auto audited = [&](const Write& write) { return platform::with_audit(write, change); };
  TRY(platform.write(access, audited, keep(text, later)));
  return text;
}

// Whether the audit log should have it: an attempt to look without the right, or to change.
bool is_refused_attempt(const Route& route, const Error& error) {
  if (route.operation.permission.name.empty()) return false;
  switch (error.fault) {
    case Fault::unauthenticated:
    case Fault::unavailable:
    case Fault::internal: return false;
    default: return error.fault == Fault::forbidden || route.operation.method != "GET";
  }
}

std::string reply_type(const Route& route) {
  if (route.reply != nullptr) return "application/json";
  return fmt::format("{}; charset=utf-8", route.text_type());
}

http::Response respond(Platform& platform, const Route& route, const Access& access, Text text) {
  http::Response response{.status = route.operation.status,
                          .headers = {{"content-type", reply_type(route)},
                                      // A job's log must never be taken for a page.
                                      {"x-content-type-options", "nosniff"},
                                      {"cross-origin-resource-policy", "same-origin"},
                                      {"cache-control", "no-store"}},
                          .body = std::move(text.whole),
                          .tunnel = std::move(text.tunnel)};
  for (auto& [name, value] : text.headers) response.headers[name] = std::move(value);
  const auto still_allowed = [&platform, access] { return admit(platform, access); };
  if (response.tunnel) response.tunnel->watch = still_allowed;
  if (text.take) {
    const auto finish = [response, still_allowed, finish = std::move(text.finish)] {
      if (const Result<> allowed = still_allowed(); !allowed) return problem(allowed.error());
      const Result<std::string> body = finish();
      if (!body) return problem(body.error());
      return http::Response{response.status, response.headers, *body};
    };
    response.intake = std::make_shared<http::Intake>(std::move(text.take), finish);
  }
  if (route.operation.media_type == event_stream) response.stream = events_for(platform, access);
  if (!text.stream) return response;
  response.stream = [&platform, access,
                     next = std::move(text.stream)]() -> Result<std::optional<std::string>> {
    std::optional<std::string> piece;
    TRY(platform.read(access, keep(piece, next)));
    return piece;
  };
  return response;
}

http::Response follow(Platform& platform, const Route& route, Parameters parameters,
                      const http::Target& target, const http::Request& request) {
  const Result<std::string> token = token_of(request);
  if (!token) return problem(token.error());
  Access access{.token = *token,
                .permission = route.operation.permission,
                .target = named_by(route, parameters),
                .action = route.operation.name,
                .path = request.target.substr(0, request.target.find('?')),
                .address = request.peer};
  Result<Route::Call> call =
      prepare(route, std::move(parameters), target, request.body, access.target);
  // A mere link, which carries the cookie and no Origin, must not get as far as running a command.
  if (route.opens_socket && !request.headers.contains("upgrade")) {
    call = fail(Fault::invalid, "this must be opened as a WebSocket");
  }
  Result<Text> text = run(platform, access, call);
  if (text) return respond(platform, route, access, *std::move(text));
  // The refusal stands even if it cannot be noted.
  if (is_refused_attempt(route, text.error())) {
    std::ignore = platform.note_refusal(access, text.error());
  }
  return problem(text.error(), culprit_of(text.error(), route, request.body));
}

http::Response answer(Platform& platform, const std::filesystem::path& console,
                      const http::Request& request) {
  const http::Target target = http::parse_target(request.target);
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const Form& form : all_forms()) {
    std::optional<Parameters> parameters = match(form, target.path);
    if (!parameters) continue;
    const Route& route = *form.route;
    if (route.operation.method == method) {
      return follow(platform, route, *std::move(parameters), target, request);
    }
    allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", route.operation.method);
  }
  if (auto page = oidc_page(platform, request)) return *std::move(page);
  if (auto page = console_page(request, console)) return *std::move(page);
  if (allowed.empty()) {
    return problem(404, fmt::format("there is nothing at {}; /api/v1/openapi.json lists the routes",
                                    in_quotes(request.target)));
  }
  http::Response response =
      problem(405, fmt::format("this takes {}, not {}", allowed, in_quotes(request.method)));
  response.headers["allow"] = allowed;
  return response;
}

bool is_inflow(const http::Request& request) {
  if (request.method == "GET") return false;
  const http::Target target = http::parse_target(request.target);
  return std::ranges::any_of(all_forms(), [&](const Form& form) {
    return form.route->takes_inflow && form.route->operation.method == request.method &&
           match(form, target.path);
  });
}

}  // namespace

http::Service service(Platform& platform, const std::filesystem::path& console) {
  const auto answer_securely = [&platform, console](const http::Request& request) {
    http::Response response = answer(platform, console, request);
    secure_cookie(request, response);
    return response;
  };
  return {.answer = answer_securely,
          .refuse = [](const Error& error) { return problem(error); },
          .leaves_body = is_inflow};
}

}  // namespace tenure::api
