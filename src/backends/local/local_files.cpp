#include "backends/local/errands.hpp"

namespace tenure::backends {
namespace {

constexpr std::size_t piece_bytes = 512 << 10;

Result<Fd> descriptor_in(Result<Parcel> answer) {
  Parcel parcel = TRY(std::move(answer));
  if (parcel.fds.empty()) return fail(Fault::unavailable, "The server has too many files open.");
  return std::move(parcel.fds.front());
}

// The errand removes the draft if the line closes first.
class LocalDraft final : public Draft {
 public:
  LocalDraft(Fd line, Fd file) : line_(std::move(line)), file_(std::move(file)) {}

  Result<> append(std::string_view bytes) override {
    Result<> written = write_all(*file_, bytes);
    if (!written) written.error().fault = Fault::refused;
    return written;
  }

  Result<File> finish() override {
    TRY(send_message(*line_, ""));
    return read_answer<File>(TRY(Errands::hear(*line_)).text);
  }

 private:
  Fd line_;
  Fd file_;
};

class LocalFiles final : public ErrandFiles {
 public:
  explicit LocalFiles(const Errands& errands) : errands_(errands) {}

 private:
  [[nodiscard]] Result<std::string> run(const FileErrand& errand,
                                        std::stop_token stop) const override {
    return TRY(errands_.run({.file = errand}, std::move(stop))).text;
  }

  [[nodiscard]] Result<Download> download(const FileErrand& errand) const override {
    auto file = std::make_shared<Fd>(TRY(descriptor_in(errands_.run({.file = errand}))));
    return [file]() -> Result<std::string> {
      std::string piece(piece_bytes, '\0');
      const auto count = TEMP_FAILURE_RETRY(::read(**file, piece.data(), piece.size()));
      TRY(check(count, "read the file"));
      piece.resize(count);
      return piece;
    };
  }

  [[nodiscard]] Result<std::shared_ptr<Draft>> draft(const FileErrand& errand) const override {
    Fd line = TRY(errands_.send({.file = errand}));
    Fd file = TRY(descriptor_in(Errands::hear(*line)));
    return std::make_shared<LocalDraft>(std::move(line), std::move(file));
  }

  const Errands& errands_;
};

}  // namespace

std::unique_ptr<Files> make_local_files(const Errands& errands) {
  return std::make_unique<LocalFiles>(errands);
}

}  // namespace tenure::backends
