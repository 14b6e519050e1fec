#include "http/streams.hpp"

#include <map>
#include <mutex>
#include <thread>

#include "http/transfer.hpp"

namespace tenure::http {
namespace {

constexpr int longest_sleep_ms = 1000;

struct Fetch {
  Request request;
  Fetching how;
  Streams::Done done;
  Curl curl = new_curl();
  Transfer transfer{curl.get(), request, how};
};

}  // namespace

class Streams::Loop {
 public:
  Loop() = default;
  Loop(const Loop&) = delete;

  ~Loop() {
    thread_.request_stop();
    curl_multi_wakeup(multi_.get());
    thread_.join();
    for (const auto& [curl, fetch] : running_) curl_multi_remove_handle(multi_.get(), curl);
  }

  void add(std::unique_ptr<Fetch> fetch) {
    const std::scoped_lock lock(mutex_);
    new_.push_back(std::move(fetch));
    curl_multi_wakeup(multi_.get());
  }

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      start_new();
      int ignored = 0;
      curl_multi_perform(multi_.get(), &ignored);
      while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &ignored)) {
        finish(message->easy_handle, message->data.result);
      }
      curl_multi_poll(multi_.get(), nullptr, 0, longest_sleep_ms, nullptr);
    }
  }

  void start_new() {
    const std::scoped_lock lock(mutex_);
    for (std::unique_ptr<Fetch>& fetch : std::exchange(new_, {})) {
      CURL* curl = fetch->curl.get();
      curl_multi_add_handle(multi_.get(), curl);
      running_[curl] = std::move(fetch);
    }
  }

  void finish(CURL* curl, CURLcode code) {
    curl_multi_remove_handle(multi_.get(), curl);
    const std::unique_ptr<Fetch> fetch = std::move(running_.extract(curl).mapped());
    fetch->done(fetch->transfer.result(code));
  }

  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(),
                                                                     curl_multi_cleanup};
  std::map<CURL*, std::unique_ptr<Fetch>> running_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Fetch>> new_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

Streams::Streams() : loop_(std::make_unique<Loop>()) {}

Streams::~Streams() = default;

void Streams::open(Request request, Fetching how, Done done) {
  loop_->add(std::make_unique<Fetch>(std::move(request), std::move(how), std::move(done)));
}

}  // namespace tenure::http
