#include "store/postgres_url.hpp"

#include <libpq-fe.h>

#include <algorithm>

namespace tenure::store {

Result<> check_postgres_url(const std::string& url) {
  constexpr std::string_view form = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE";
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    return fail(Fault::invalid, "the database's URL must have the form {}", form);
  }
  const std::string_view rest = std::string_view(url).substr(url.find("//") + 2);
  const std::size_t at = rest.find('@');
  const bool is_ambiguous = at != std::string_view::npos &&
                            (std::ranges::count(rest, '@') > 1 || rest.find_first_of("/?") < at);
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  bool is_readable = options != nullptr;
  for (const PQconninfoOption* option = options; is_readable && option->keyword; ++option) {
    // With the host left out, `USER:PASSWORD` reads as `HOST:PORT`.
    if (option->val == nullptr || std::string_view(option->keyword) != "port") continue;
    is_readable =
        std::string_view(option->val).find_first_not_of("0123456789,") == std::string::npos;
  }
  PQconninfoFree(options);
  if (is_ambiguous || !is_readable) {
    return fail(Fault::invalid,
                "the database's URL cannot be read. Its form is {}, with any of libpq's parameters "
                "after a ?. Within a name or password, write @ as %40, / as %2F, ? as %3F, & as "
                "%26 and % as %25",
                form);
  }
  return {};
}

}  // namespace tenure::store
