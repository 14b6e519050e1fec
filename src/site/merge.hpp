#pragma once

#include <string>
#include <string_view>

#include "base/source_lines.hpp"
#include "site/site_file.hpp"

namespace tenure {
struct YamlDocument;
}

namespace tenure::site {

struct Merged {
  SiteFile file;
  SourceLines lines;  // of what the text gave, for `compile` and `check_capacity`
};

// A live site with a site file's text laid over it. What the text omits is kept, field by field.
// Entries of lists are matched by name, and budgets by pool; a list of plain words is replaced
// whole; `null` takes a setting back to its default. `nodes` are dropped: a live pool finds its
// own.
//
// This checks the text's form. Whether the result makes sense is for `compile` to say.
Result<Merged> merge(const SiteFile& current, std::string_view text);
Result<Merged> merge(const SiteFile& current, const YamlDocument& document);

// The lines of a document by paths that hold names, as in `groups[vision].budgets[main].min`.
// Those stay true when the document is merged into another. Refuses a name that is given twice.
Result<SourceLines> lines_by_name(const YamlDocument& document);

}  // namespace tenure::site
