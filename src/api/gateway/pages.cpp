#include "api/gateway/pages.hpp"

#include "api/gateway/border.hpp"
#include "api/problem.hpp"
#include "base/html.hpp"
#include "base/text.hpp"

namespace tenure::api {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; font: 17px/1.55 system-ui, sans-serif }
body { margin: 0; min-height: 90vh; display: grid; place-items: center }
main { max-width: 36rem; padding: 1.5rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; line-height: 1.25; margin: .25rem 0 1rem }
small { opacity: .75 }
pre { padding: .75rem 1rem; border-radius: 6px; background: #8882; white-space: pre-wrap }
button { font: inherit; padding: .5rem 1.5rem; border: 0; border-radius: 6px; cursor: pointer;
         color: #fff; background: #1864ab }
)";

// Errors are worded to follow a colon.
std::string paragraph(std::string text) {
  if (text.empty()) return "";
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return fmt::format("<p>{}{}</p>\n", html_text(text), text.ends_with('.') ? "" : ".");
}

std::string page_of(const Notice& notice) {
  std::string body = paragraph(notice.error.message);
  for (const std::string& text : notice.more) body += paragraph(text);
  if (!notice.command.empty()) body += fmt::format("<pre>{}</pre>\n", html_text(notice.command));
  if (notice.offers_start) {
    body +=
        fmt::format(R"(<form method="post" action="{}"><button>Start</button></form>)", start_path);
  }
  if (notice.passes) body += "<small>This page goes on by itself. You can leave it open.</small>";
  return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">{0}
<title>{1}</title><style>{2}</style>
<main><small>Tenure</small><h1>{1}</h1>
{3}</main></html>
)",
                     notice.passes ? R"(<meta http-equiv="refresh" content="1">)" : "",
                     html_text(notice.heading), style, body);
}

}  // namespace

bool wants_page(const http::Request& request) {
  return header_of(request, "accept").contains("text/html");
}

http::Response tell(const http::Request& request, const Notice& notice) {
  http::Response response = problem(notice.error);
  response.headers["cache-control"] = "no-store";
  if (!wants_page(request)) return response;
  response.body = page_of(notice);
  response.headers["content-type"] = "text/html; charset=utf-8";
  response.headers["content-security-policy"] =
      "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
  return response;
}

}  // namespace tenure::api
