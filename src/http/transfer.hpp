#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "http/client.hpp"

namespace tenure::http {

using Curl = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

inline Curl new_curl() { return {curl_easy_init(), curl_easy_cleanup}; }

// Sets up one request on a handle of curl's, and collects its reply. The handle, the request and
// `how` must outlive it.
class Transfer {
 public:
  Transfer(CURL* curl, const Request& request, const Fetching& how);
  Transfer(const Transfer&) = delete;

  // Once curl has finished with it.
  Result<Response> result(CURLcode code);

 private:
  static std::size_t receive(char* data, std::size_t one, std::size_t size, void* self);
  static std::size_t supply(char* into, std::size_t one, std::size_t most, void* self);
  static int check_stop(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t);
  void set_body(const Request& request);
  [[nodiscard]] int status() const;

  CURL* curl_;
  const Fetching& how_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::string body_;
  Result<std::string> unsent_;  // of the source's last piece
};

}  // namespace tenure::http
