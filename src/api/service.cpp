#include "api/service.hpp"

#include "api/problem.hpp"
#include "api/route.hpp"
#include "base/text.hpp"
#include "platform/platform.hpp"

namespace tenure::api {
namespace {

using platform::Access;
using platform::Platform;
using Parameters = std::map<std::string, std::string>;

// The path's parameters, if it has the route's form.
std::optional<Parameters> match(const Route& route, const std::vector<std::string>& path) {
  const std::vector<std::string_view> form = split(route.operation.path, '/');
  if (form.size() != path.size()) return std::nullopt;
  Parameters parameters;
  for (std::size_t i = 0; i < form.size(); ++i) {
    if (form[i].starts_with('{')) {
      parameters.emplace(form[i].substr(1, form[i].size() - 2), path[i]);
    } else if (form[i] != path[i]) {
      return std::nullopt;
    }
  }
  return parameters;
}

std::string bearer_token(const http::Request& request) {
  const auto header = request.headers.find("authorization");
  if (header == request.headers.end()) return "";
  const std::vector<std::string_view> words = split(header->second, ' ');
  return words.size() == 2 && lower_case(words[0]) == "bearer" ? std::string(words[1]) : "";
}

// Refuses what a route would otherwise pass over in silence.
Result<Route::Call> prepare(const Route& route, Parameters parameters, const http::Target& target,
                            std::string_view body) {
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
  return route.prepare({std::move(parameters), body});
}

// Work for the platform that keeps what `produce` gives in `into`.
template <class Context, class T>
Platform::Work<Context> keep(T& into, const std::function<Result<T>(const Context&)>& produce) {
  return [&](const Context& context) -> Result<> {
    into = TRY(produce(context));
    return {};
  };
}

Result<Text> run(Platform& platform, const Access& access, const Result<Route::Call>& call) {
  Text text;
  if (const auto* reader = call ? std::get_if<Route::Reader>(&*call) : nullptr) {
    TRY(platform.read(access, keep(text, *reader)));
    return text;
  }
  // Strangers learn nothing from a bad request, and never take the writer's time.
  TRY(platform.read(access, [](const Read& /*admitted*/) { return Result<>{}; }));
  if (!call) return std::unexpected(call.error());
  if (const auto* viewer = std::get_if<Route::Viewer>(&*call)) {
    TRY(platform.view(access, keep(text, *viewer)));
    return text;
  }
  Later<Text> later;
  TRY(platform.write(access, keep(later, std::get<Route::Changer>(*call)), keep(text, later)));
  return text;
}

http::Response respond(Platform& platform, const Route& route, const Access& access, Text text) {
  const bool is_json = route.reply != nullptr;
  http::Response response{
      .status = route.operation.status,
      .headers = {{"content-type", is_json ? "application/json" : "text/plain; charset=utf-8"},
                  // A job's log must never be taken for a page.
                  {"x-content-type-options", "nosniff"},
                  {"cache-control", "no-store"}},
      .body = std::move(text.whole)};
  if (!text.stream) return response;
  response.stream = [&platform, access,
                     next = std::move(text.stream)]() -> Result<std::optional<std::string>> {
    std::optional<std::string> piece;
    TRY(platform.read(access, keep(piece, next)));
    return piece;
  };
  return response;
}

http::Response answer(Platform& platform, const http::Request& request) {
  const http::Target target = http::parse_target(request.target);
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const Route& route : all_routes()) {
    std::optional<Parameters> parameters = match(route, target.path);
    if (!parameters) continue;
    if (route.operation.method != method) {
      allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", route.operation.method);
      continue;
    }
    const Access access{bearer_token(request), route.operation.permission};
    Result<Text> text =
        run(platform, access, prepare(route, *std::move(parameters), target, request.body));
    return text ? respond(platform, route, access, *std::move(text)) : problem(text.error());
  }
  if (allowed.empty()) {
    return problem(404, fmt::format("there is nothing at {}; /api/v1/openapi.json lists the routes",
                                    in_quotes(request.target)));
  }
  http::Response response =
      problem(405, fmt::format("this takes {}, not {}", allowed, in_quotes(request.method)));
  response.headers["allow"] = allowed;
  return response;
}

}  // namespace

http::Service service(Platform& platform) {
  return {.answer = [&platform](const http::Request& request) { return answer(platform, request); },
          .refuse = [](const Error& error) { return problem(error); }};
}

}  // namespace tenure::api
