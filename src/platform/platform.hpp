#pragma once

#include <filesystem>
#include <memory>

#include "platform/context.hpp"
#include "store/readers.hpp"

namespace tenure::scratch {
class Workshop;
}

namespace tenure::platform {

class News;
class SignIn;

struct Options {
  store::Connector connect;
  store::Connector lead;              // from `become_leader`
  std::filesystem::path admin_token;  // where the first start leaves it
  std::string admin_account;          // the Unix account that the first start links `admin` to
  bool recover_admin = false;
  SignIn* sign_in = nullptr;  // must outlive the platform
  // Called, on another thread, if the backend can no longer act. The server should then exit.
  std::function<void(const Error&)> backend_lost;
  const scratch::Workshop* workshop = nullptr;  // if scratch is on; must outlive the platform
};

// A running site. Every request comes in by one of three doors, each of which checks its access in
// the transaction that does its work. They may be called from any thread.
class Platform {
 public:
  template <class Context>
  using Work = std::function<Result<>(const Context&)>;

  // Sets up a new site, and takes charge of the work that is there.
  static Result<std::unique_ptr<Platform>> open(const Options& options, backends::Backend& backend);
  ~Platform();

  Result<> read(const Access& access, const Work<Read>& work);
  Result<> view(const Access& access, const Work<View>& work);
  // `answer` runs after the scheduler has decided. The change is durable when this returns.
  Result<> write(const Access& access, const Work<Write>& apply, const Work<View>& answer);

  // Notes in the audit log that a signed-in user was refused. Strangers are not noted, or they
  // could fill it.
  Result<> note_refusal(const Access& access, const Error& error);

  SignIn& sign_in() { return *sign_in_; }
  [[nodiscard]] const scratch::Workshop* workshop() const { return workshop_; }
  [[nodiscard]] const News& news() const;

 private:
  Platform(const Options& options, backends::Backend& backend);

  [[nodiscard]] Result<Read> admit(const Transaction& transaction, const Access& access) const;

  backends::Backend& backend_;
  SignIn* sign_in_;
  const scratch::Workshop* workshop_;
  store::Readers readers_;
  std::unique_ptr<Forecaster> forecaster_;
  std::unique_ptr<Live> live_;
  Writer writer_;
};

}  // namespace tenure::platform
