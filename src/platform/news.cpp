#include "platform/news.hpp"

#include "base/text.hpp"
#include "platform/audit/audit.hpp"

namespace tenure::platform {
namespace {

// As a rule, the plural of the first word of an audit entry's kind: `group_member` gives `groups`.
std::string subject_of(const std::string& kind, const std::string& name) {
  static const std::map<std::string, std::string> exceptions{
      {"exchange", "settings"}, {"personal_projects", "settings"},
      {"grant", "policy"},      {"policy_rule", "policy"},
      {"invitation", "tokens"}, {"password", "tokens"},
      {"session", "tokens"},    {"resource_request", "requests"},
      {"storage", "settings"},  {"images", "settings"},
      {"term", "review"},       {"retention", "settings"},
      {"review", "review"}};
  if (kind.starts_with("scratch")) return "scratch";
  if (const auto found = exceptions.find(kind); found != exceptions.end()) return found->second;
  if (kind != "request") return kind.substr(0, kind.find('_')) + "s";
  // All that is known of this change is its path: `/api/v1/nodes/n1/cordon`.
  const std::vector<std::string_view> parts = split(name, '/');
  return parts.size() > 2 ? std::string(parts[2]) : "audit";
}

}  // namespace

Result<> News::note_audited(const Transaction& transaction) {
  noted_entry_ = TRY(last_audit_id(transaction));
  if (published_entry_.value_or(noted_entry_) == noted_entry_) return {};
  note("audit");
  for (const store::Row& row : TRY(transaction.db.query(
           "SELECT DISTINCT kind, CASE WHEN kind = 'request' THEN name ELSE '' END FROM audit_log "
           "WHERE id > $1 AND refusal IS NULL",
           {published_entry_.value_or(0)}))) {
    note(subject_of(row.text(0), row.text(1)));
  }
  return {};
}

void News::publish() {
  if (noted_entry_ != 0) published_entry_ = noted_entry_;
  if (noted_.empty()) return;
  const std::scoped_lock lock(mutex_);
  ++edition_;
  for (const std::string& subject : noted_) last_changed_[subject] = edition_;
  noted_.clear();
}

News::Subjects News::since(std::int64_t edition) const {
  const std::scoped_lock lock(mutex_);
  Subjects subjects;
  for (const auto& [subject, changed] : last_changed_) {
    if (changed > edition) subjects.insert(subject);
  }
  return subjects;
}

}  // namespace tenure::platform
