#pragma once

#include "site/checks.hpp"
#include "site/site_file.hpp"

namespace tenure::site {

Result<> check_images(const Images& images, const At& at);

// Refuses what cannot name an image, and an image from none of the site's registries.
Result<> check_image(const Images& images, std::string_view image);

}  // namespace tenure::site
