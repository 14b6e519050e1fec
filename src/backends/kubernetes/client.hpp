#pragma once

#include <mutex>

#include "backends/kubernetes/credentials.hpp"
#include "backends/kubernetes/objects.hpp"
#include "http/client.hpp"

namespace tenure::backends::kubernetes {

// Calls the API server, from any thread. An error has the server's own message, and this fault:
//
//   invalid, forbidden     it refuses the object, or the caller
//   not_found, conflict    404 and 409
//   unavailable            anything else, which trying again may mend
class Client {
 public:
  using Log = std::function<void(std::string_view)>;

  Client(Credentials credentials, Log log);

  [[nodiscard]] Result<Json> get(const std::string& path) const;
  [[nodiscard]] Result<Json> call(std::string method, const std::string& path, const Json& body,
                                  std::string_view type = "application/json") const;

  // These take the namespace and name from the object.
  [[nodiscard]] Result<> create(const Kind& kind, const Json& object, bool dry_run = false) const;
  // As `create`, but one that is already there will do.
  [[nodiscard]] Result<> ensure(const Kind& kind, const Json& object, bool dry_run = false) const;
  [[nodiscard]] Result<> apply(const Kind& kind, const Json& object, bool dry_run = false) const;

  [[nodiscard]] Result<> patch(const std::string& path, const Json& change) const;
  // One that is already gone will do.
  [[nodiscard]] Result<> remove(const std::string& path, Object options = {}) const;

  // Gives each item, and then the version from which to watch. `path` has a query.
  [[nodiscard]] Result<std::string> list(const std::string& path,
                                         const std::function<void(const Json&)>& each) const;

  // For replies that are streams.
  [[nodiscard]] http::Request request(std::string method, const std::string& path) const;
  [[nodiscard]] http::Fetching fetching() const;
  [[nodiscard]] Result<http::Response> judged(Result<http::Response> reply) const;
  [[nodiscard]] Result<Fd> open_socket(const std::string& path, std::string protocol,
                                       http::Dialect dialect) const;

  // A sentence, for as long as the last call had no answer.
  [[nodiscard]] std::optional<std::string> trouble() const;

  // Ends calls in progress, and fails later ones.
  void stop() { stop_.request_stop(); }

 private:
  void note(std::optional<std::string> trouble) const;

  const Log log_;
  const std::shared_ptr<const http::Keys> keys_;
  std::stop_source stop_;
  mutable std::mutex mutex_;
  mutable Credentials credentials_;
  mutable Time token_read_;
  mutable std::optional<std::string> trouble_;
};

}  // namespace tenure::backends::kubernetes
