#include "base/file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <zlib.h>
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

std::unexpected<Error> unreadable(const std::string& path) {
  return fail(errno == ENOENT ? Fault::not_found : Fault::invalid, "cannot read {}: {}",
              printable(path), std::generic_category().message(errno));
}

std::unexpected<Error> too_large(const std::string& path, Bytes limit) {
  return fail(Fault::too_large, "{} is over the limit of {}", printable(path), to_text(limit));
}

}  // namespace

Result<std::string> read_file(const std::string& path, Bytes limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return unreadable(path);
  std::string bytes;
  std::array<char, 65'536> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return unreadable(path);
    if (std::cmp_greater(bytes.size(), limit.value)) return too_large(path, limit);
  }
  return bytes;
}

Result<std::string> read_unpacked(const std::string& path, Bytes limit) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) return unreadable(path);
  std::string bytes;
  std::array<char, 65'536> block{};
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    bytes.append(block.data(), count);
    if (std::cmp_greater(bytes.size(), limit.value)) return too_large(path, limit);
  }
  int fault = Z_OK;
  gzerror(file.get(), &fault);
  if (fault == Z_OK) return bytes;
  if (fault == Z_ERRNO) return unreadable(path);
  return fail(Fault::invalid, "{} is gzipped, and cut short or damaged", printable(path));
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
