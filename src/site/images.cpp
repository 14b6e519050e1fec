#include "site/images.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tenure::site {
namespace {

constexpr std::size_t longest_image = 512;

Result<> check_form(std::string_view name) {
  const auto allowed = [](unsigned char byte) {
    return byte < 0x80 && (std::isalnum(byte) != 0 || std::string_view("._-/:@").contains(byte));
  };
  if (name.size() > longest_image) {
    return fail(Fault::invalid, "{} is over the limit of {} bytes", in_quotes(name), longest_image);
  }
  if (!name.empty() && std::ranges::all_of(name, allowed) && std::isalnum(name.front()) != 0 &&
      !name.contains("..") && !name.contains("//")) {
    return {};
  }
  return fail(Fault::invalid, "{} does not name an image, as registry.example/team/train:2 does",
              in_quotes(name));
}

// `lab.example` admits neither `lab.example.org/x` nor `lab.example:5000/x`.
bool comes_from(std::string_view registry, std::string_view image) {
  if (registry.ends_with('/')) registry.remove_suffix(1);
  if (!image.starts_with(registry)) return false;
  const std::string_view rest = image.substr(registry.size());
  return rest.empty() || rest.starts_with('/') ||
         ((rest.starts_with(':') || rest.starts_with('@')) && !rest.contains('/'));
}

}  // namespace

Result<> check_images(const Images& images, const At& at) {
  const At registries = at / "registries";
  TRY(registries.at_most(images.registries.size(), most_listed));
  for (std::size_t i = 0; i < images.registries.size(); ++i) {
    TRY(registries[i].locate(check_form(images.registries[i])));
  }
  if (!images.default_) return {};
  return (at / "default").locate(check_image(images, *images.default_));
}

Result<> check_image(const Images& images, std::string_view image) {
  TRY(check_form(image));
  const std::vector<std::string_view> allowed(images.registries.begin(), images.registries.end());
  if (allowed.empty() ||
      std::ranges::any_of(allowed, [&](auto registry) { return comes_from(registry, image); })) {
    return {};
  }
  return fail(Fault::refused, "the image {} is not from this site's registries: {}",
              in_quotes(image), listed(allowed, "and"));
}

}  // namespace tenure::site
