#include "base/file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure {
namespace {

Result<std::string> from_utf16(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) return fail(Fault::invalid, "this UTF-16 text is damaged; save it as UTF-8");
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

Result<std::string> read_file(const std::string& path, Bytes limit) {
  const auto unreadable = [&] {
    return fail(errno == ENOENT ? Fault::not_found : Fault::invalid, "cannot read {}: {}",
                printable(path), std::generic_category().message(errno));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return unreadable();
  std::string bytes;
  std::array<char, 65'536> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return unreadable();
    if (std::cmp_greater(bytes.size(), limit.value)) {
      return fail(Fault::too_large, "{} is over the limit of {}", printable(path), to_text(limit));
    }
  }
  return bytes;
}

Result<std::string> decode_text(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string text = is_utf16 ? TRY(from_utf16(std::string(bytes))) : std::string(bytes);
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  const std::size_t good = std::min(utf8_length(text), text.find('\0'));
  if (good == text.size()) return text;
  return fail(Fault::invalid, "line {}: this is not UTF-8 text; save the file as UTF-8",
              1 + std::ranges::count(std::string_view(text).substr(0, good), '\n'));
}

}  // namespace tenure
