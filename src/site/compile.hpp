#pragma once

#include "base/source_lines.hpp"
#include "scheduler/site.hpp"
#include "site/checks.hpp"
#include "site/site_file.hpp"

namespace tenure::site {

// What the scheduler needs of a site file, after every check that the file allows by itself. An
// error gives the line if `lines` (see `lines_by_name`) has it, the path and the cause.
//
// Pools get the file's `nodes`. A live site has none there: give each pool its own, and then call
// `check_capacity`.
Result<scheduler::Site> compile(const SiteFile& file, const SourceLines& lines = {});

// The scheduler's `check_mins` for each pool, with the line of the budget that passes capacity.
Result<> check_capacity(const scheduler::Site& site, const SourceLines& lines = {});

// The steps of `compile` that have files of their own.
Result<scheduler::Pool> compile_pool(const Pool& pool, const Names& groups, const At& at);
Result<scheduler::Budget> compile_budget(const Budget& budget,
                                         const std::vector<scheduler::Pool>& pools, const At& at);
Result<int> parse_percent(std::string_view text, int least);
Result<scheduler::Lending> compile_lending(const Lender& lender, scheduler::Lending otherwise,
                                           const At& at);
Result<std::vector<scheduler::Project>> compile_projects(const SiteFile& file, const At& top);

}  // namespace tenure::site
