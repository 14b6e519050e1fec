#include "backends/kubernetes/client.hpp"

#include "backends/local/system.hpp"
#include "base/text.hpp"
#include "http/url.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration patience{30};
constexpr Duration token_lasts{60};
constexpr int page_size = 500;
constexpr std::size_t longest_message = 1000;

Fault fault_of(int status) {
  switch (status) {
    case 400:
    case 413:
    case 422: return Fault::invalid;
    case 403: return Fault::forbidden;
    case 404: return Fault::not_found;
    case 409: return Fault::conflict;
    default: return Fault::unavailable;
  }
}

std::string message_of(const http::Response& reply) {
  std::string message = text_at(parse_json(reply.body).value_or(nullptr), "/message");
  if (message.empty()) message = fmt::format("status {} {}", reply.status, trimmed(reply.body));
  return printable(message.substr(0, longest_message));
}

// The API server's own errors are a Status, and may be about one object or one kubelet. A load
// balancer in front of it answers in other ways.
std::optional<std::string> trouble_in(const Result<http::Response>& reply) {
  if (!reply && reply.error().fault == Fault::forbidden) {
    return fmt::format(
        "The API server's certificate is not from the authority that Tenure was given ({}).",
        reply.error().message);
  }
  if (!reply) return fmt::format("The API server does not answer ({}).", reply.error().message);
  if (reply->status == 401) return "The API server does not accept Tenure's credentials.";
  if (reply->status < 500) return std::nullopt;
  const Json status = parse_json(reply->body).value_or(nullptr);
  if (text_at(status, "/kind") == "Status" && !text_at(status, "/message").contains("etcd"))
    return std::nullopt;
  return fmt::format("The API server does not answer ({}).", message_of(*reply));
}

std::string for_writing(std::string path, bool dry_run) {
  return path.append("?fieldManager=tenure&fieldValidation=Strict")
      .append(dry_run ? "&dryRun=All" : "");
}

// `tolerated` counts as success.
Result<> outcome_of(const Result<Json>& reply, std::optional<Fault> tolerated = {}) {
  if (reply || reply.error().fault == tolerated) return {};
  return std::unexpected(reply.error());
}

}  // namespace

Client::Client(Credentials credentials, Log log)
    : log_(std::move(log)),
      keys_(std::make_shared<http::Keys>(credentials.authorities, credentials.certificate,
                                         credentials.key)),
      credentials_(std::move(credentials)),
      token_read_(clock_now()) {}

Result<Json> Client::get(const std::string& path) const { return call("GET", path, nullptr); }

Result<Json> Client::call(std::string method, const std::string& path, const Json& body,
                          std::string_view type) const {
  http::Request asked = request(std::move(method), path);
  if (!body.is_null()) {
    asked.body = write_json(body);
    asked.headers["content-type"] = type;
  }
  const http::Response reply = TRY(judged(http::fetch(asked, fetching())));
  if (Result<Json> answer = parse_json(reply.body)) return answer;
  return fail(Fault::unavailable, "{} does not answer as a Kubernetes API server does",
              asked.target);
}

Result<> Client::create(const Kind& kind, const Json& object, bool dry_run) const {
  const std::string path = kind.path(text_at(object, "/metadata/namespace"));
  return outcome_of(call("POST", for_writing(path, dry_run), object));
}

Result<> Client::ensure(const Kind& kind, const Json& object, bool dry_run) const {
  const Result<> made = create(kind, object, dry_run);
  return !made && made.error().fault == Fault::conflict ? Result<>{} : made;
}

Result<> Client::apply(const Kind& kind, const Json& object, bool dry_run) const {
  const std::string path =
      kind.path(text_at(object, "/metadata/namespace"), text_at(object, "/metadata/name"));
  return outcome_of(call("PATCH", for_writing(path, dry_run) + "&force=true", object,
                         "application/apply-patch+yaml"));
}

Result<> Client::patch(const std::string& path, const Json& change) const {
  return outcome_of(call("PATCH", path, change, "application/merge-patch+json"));
}

Result<> Client::remove(const std::string& path, Object options) const {
  options["propagationPolicy"] = "Background";
  return outcome_of(call("DELETE", path, std::move(options)), Fault::not_found);
}

Result<std::string> Client::list(const std::string& path,
                                 const std::function<void(const Json&)>& each) const {
  for (std::string next;;) {
    const Json page =
        TRY(get(fmt::format("{}&limit={}&continue={}", path, page_size, http::escape(next))));
    for (const Json& item : items_at(page, "/items")) each(item);
    next = text_at(page, "/metadata/continue");
    if (next.empty()) return text_at(page, "/metadata/resourceVersion");
  }
}

http::Request Client::request(std::string method, const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  if (!credentials_.token_file.empty() && clock_now() - token_read_ >= token_lasts) {
    credentials_.token = read_token(credentials_.token_file).value_or(credentials_.token);
    token_read_ = clock_now();
  }
  http::Request made{std::move(method), credentials_.server + path, {{"user-agent", "tenure"}}};
  if (!credentials_.token.empty()) made.headers["authorization"] = "Bearer " + credentials_.token;
  return made;
}

http::Fetching Client::fetching() const {
  return {.patience = patience, .keys = keys_, .stop = stop_.get_token(), .keep_alive = true};
}

Result<http::Response> Client::judged(Result<http::Response> reply) const {
  if (const std::optional<std::string> trouble = trouble_in(reply)) {
    note(trouble);
    return fail(Fault::unavailable, "{}", *trouble);
  }
  note(std::nullopt);
  if (reply->status < 300) return reply;
  return fail(fault_of(reply->status), "{}", message_of(*reply));
}

Result<Fd> Client::open_socket(const std::string& path, std::string protocol,
                               http::Dialect dialect) const {
  http::Request asked = request("GET", path);
  asked.headers["sec-websocket-protocol"] = std::move(protocol);
  http::Fetching how = fetching();
  how.patience = Duration{5};
  how.dialect = std::move(dialect);
  // A node that hangs is no sign that the API server does, so this is not `judged`.
  const http::Response reply = TRY(http::open_tunnel(asked, how));
  if (reply.tunnel) return std::move(reply.tunnel->socket);
  return fail(Fault::unavailable, "{}", message_of(reply));
}

std::optional<std::string> Client::trouble() const {
  const std::scoped_lock lock(mutex_);
  return trouble_;
}

void Client::note(std::optional<std::string> trouble) const {
  const std::scoped_lock lock(mutex_);
  if (trouble.has_value() != trouble_.has_value() && !stop_.stop_requested()) {
    log_(trouble.value_or("The API server answers again."));
  }
  trouble_ = std::move(trouble);
}

}  // namespace tenure::backends::kubernetes
