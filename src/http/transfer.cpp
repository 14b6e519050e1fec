#include "http/transfer.hpp"

#include "base/text.hpp"
#include "http/url.hpp"

namespace tenure::http {
namespace {

Headers headers_of(CURL* curl) {
  Headers headers;
  for (curl_header* one = nullptr; (one = curl_easy_nextheader(curl, CURLH_HEADER, -1, one));) {
    headers.emplace(lower_case(one->name), one->value);
  }
  return headers;
}

curl_slist* header_list(const Headers& headers) {
  // Without this, curl asks leave before it sends a large body.
  curl_slist* list = curl_slist_append(nullptr, "Expect:");
  for (const auto& [name, value] : headers) {
    list = curl_slist_append(list, fmt::format("{}: {}", name, value).c_str());
  }
  return list;
}

Fault fault_of(CURLcode code) {
  if (code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL) return Fault::invalid;
  const bool untrusted = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
  return untrusted ? Fault::forbidden : Fault::unavailable;
}

void set_keys(CURL* curl, const Fetching& how) {
  const auto set = [&](CURLoption option, const std::string& pem) {
    curl_blob blob{const_cast<char*>(pem.data()), pem.size(), CURL_BLOB_COPY};
    if (!pem.empty()) curl_easy_setopt(curl, option, &blob);
  };
  if (!how.ca_file.empty() || (how.keys && !how.keys->authorities.empty())) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, how.ca_file.empty() ? nullptr : how.ca_file.c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  }
  if (!how.keys) return;
  set(CURLOPT_CAINFO_BLOB, how.keys->authorities);
  set(CURLOPT_SSLCERT_BLOB, how.keys->certificate);
  set(CURLOPT_SSLKEY_BLOB, how.keys->key);
}

}  // namespace

Transfer::Transfer(CURL* curl, const Request& request, const Fetching& how)
    : curl_(curl), how_(how), headers_(header_list(request.headers), curl_slist_free_all) {
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, request.target.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_stop);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, this);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause_.data());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, long{patience_to_connect.count()});
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, how.sink || how.source ? 0L : long{how.patience.count()});
  // Secrets go there in clear, on the understanding that they never leave the machine.
  if (is_loopback(request.target)) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  set_body(request);
  set_keys(curl, how);
}

Result<Response> Transfer::result(CURLcode code) {
  // The handle may be kept, and must not write here once this is gone.
  curl_easy_setopt(curl_, CURLOPT_ERRORBUFFER, nullptr);
  curl_easy_setopt(curl_, CURLOPT_NOPROGRESS, 1L);
  if (code == CURLE_OK) {
    return Response{.status = status(), .headers = headers_of(curl_), .body = std::move(body_)};
  }
  if (!unsent_) return std::unexpected(unsent_.error());
  return fail(fault_of(code), "{}", cause_[0] != '\0' ? cause_.data() : curl_easy_strerror(code));
}

void Transfer::set_body(const Request& request) {
  if (how_.source) {
    curl_easy_setopt(curl_, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl_, CURLOPT_READFUNCTION, supply);
    curl_easy_setopt(curl_, CURLOPT_READDATA, this);
  } else if (request.method != "GET") {
    curl_easy_setopt(curl_, CURLOPT_POSTFIELDS, request.body.data());
    curl_easy_setopt(curl_, CURLOPT_POSTFIELDSIZE_LARGE,
                     static_cast<curl_off_t>(request.body.size()));
  }
}

int Transfer::status() const {
  long status = 0;
  curl_easy_getinfo(curl_, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

std::size_t Transfer::receive(char* data, std::size_t /*one*/, std::size_t size, void* self) {
  auto& transfer = *static_cast<Transfer*>(self);
  if (transfer.how_.sink && transfer.status() / 100 == 2) {
    transfer.how_.sink({data, size});
  } else {
    transfer.body_.append(data, size);
  }
  return size;
}

std::size_t Transfer::supply(char* into, std::size_t /*one*/, std::size_t most, void* self) {
  auto& transfer = *static_cast<Transfer*>(self);
  if (transfer.unsent_->empty()) transfer.unsent_ = transfer.how_.source();
  if (!transfer.unsent_) return CURL_READFUNC_ABORT;
  const std::size_t size = transfer.unsent_->copy(into, most);
  transfer.unsent_->erase(0, size);
  return size;
}

int Transfer::check_stop(void* self, curl_off_t /*to_receive*/, curl_off_t /*received*/,
                         curl_off_t /*to_send*/, curl_off_t /*sent*/) {
  return static_cast<Transfer*>(self)->how_.stop.stop_requested() ? 1 : 0;
}

}  // namespace tenure::http
