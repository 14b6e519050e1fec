#include "platform/requests/requests.hpp"

#include "base/text.hpp"
#include "platform/identity/users.hpp"
#include "platform/live.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/requests/effect.hpp"
#include "platform/requests/history.hpp"
#include "platform/requests/table.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t longest_text = 4000;
constexpr std::int64_t most_pending = 50;

Result<> check_length(std::string_view key, const std::optional<std::string>& text) {
  if (!text || text->size() <= longest_text) return {};
  return fail(Fault::invalid, "the {} has {} bytes, and may have {}", key, text->size(),
              longest_text);
}

}  // namespace

Permission permission_to_ask(RequestKind kind) {
  if (kind == RequestKind::min) return {"requests.change_min"};
  const bool is_projects = kind == RequestKind::plan || kind == RequestKind::quota;
  return {is_projects ? "requests.for_project" : "requests.for_group"};
}

Result<ResourceRequest> draft_request(const Read& read, const Ask& ask) {
  TRY(check_form(ask));
  TRY(check_length("reason", ask.reason));
  TRY(authorize(read, read.caller, permission_to_ask(ask.kind),
                {.project = ask.project.value_or(""), .group = ask.group.value_or("")}));
  if (TRY(count_pending(read, read.caller.name)) >= most_pending) {
    return fail(Fault::too_many, "you have {} requests pending; withdraw one first", most_pending);
  }
  ResourceRequest request{ask};
  request.user = read.caller.name;
  request.filed_at = read.now;
  TRY(choose_pool(read, request));
  request.effect = TRY(effect_of(read, request));
  return request;
}

Result<ResourceRequest> file_request(const Write& write, const Ask& ask) {
  ResourceRequest request = TRY(draft_request(write, ask));
  TRY(save_request(write, request));
  return request;
}

Result<RequestReview> review_request(const Read& read, const ResourceRequest& request) {
  RequestReview review{request};
  if (request.state == RequestState::pending) {
    const Result<Effect> effect = effect_of(read, request);
    if (!effect && effect.error().fault != Fault::not_found &&
        effect.error().fault != Fault::refused) {
      return std::unexpected(effect.error());
    }
    review.effect = effect.value_or(request.effect);
    if (!effect) review.obstacle = effect.error().message;
  }
  const std::string group = request.group.value_or("");
  if (request.pool && TRY(holds(read, read.caller, {"loans.read"}, {.group = group}))) {
    review.history = TRY(history_of(read, group, *request.pool));
  }
  return review;
}

Result<ResourceRequest> close_request(const Write& write, ResourceRequest request,
                                      RequestState state, const Verdict& verdict) {
  if (request.state != RequestState::pending) {
    return fail(Fault::conflict, "request {} has already been {}, by {}", request.id,
                to_word(request.state), request.closed_by.value_or(""));
  }
  TRY(check_length("comment", verdict.comment));
  if (state == RequestState::rejected && trimmed(verdict.comment.value_or("")).empty()) {
    return fail(Fault::invalid, "a rejection needs a comment that says why");
  }
  const bool approved = state == RequestState::approved;
  if (approved) {
    request.effect = TRY(effect_of(write, request));
    const User user = TRY(find_user(write, request.user));
    const Caller asker{user.name, std::string(to_word(user.role))};
    const Target target{.project = request.project.value_or(""),
                        .group = request.group.value_or("")};
    if (!TRY(holds(write, asker, permission_to_ask(request.kind), target))) {
      return fail(Fault::refused, "{} may no longer ask for this; reject it instead", user.name);
    }
  }
  request.state = state;
  request.closed_by = write.caller.name;
  request.closed_at = write.now;
  request.comment = verdict.comment;
  TRY(save_request(write, request));
  if (state != RequestState::withdrawn) {
    const std::string text =
        fmt::format("Request {} has been {} by {}. {}", request.id, to_word(state),
                    write.caller.name, printable(verdict.comment.value_or("")));
    TRY(notify(write, write.live.news(), {request.user},
               {.kind = Occasion::request_decided,
                .text = std::string(trimmed(text)),
                .request = request.id,
                .project = request.project,
                .group = request.group}));
  }
  if (approved) TRY(carry_out(write, request));
  return request;
}

}  // namespace tenure::platform
