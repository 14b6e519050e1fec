#include "scheduler/budgets/books.hpp"

namespace tenure::scheduler {
namespace {

Resources percent_of(const Resources& amounts, int percent) {
  return {amounts.gpus.scaled(percent, 100), amounts.cpus.scaled(percent, 100),
          amounts.memory.scaled(percent, 100)};
}

// Rounded up, so that it is reached only when the percentage is.
template <class Unit>
Amount<Unit> level_of(Amount<Unit> min, int percent) {
  return min ? min - min.scaled(100 - percent, 100) : Amount<Unit>::unlimited();
}

}  // namespace

void Account::set_min(const Resources& amounts, const Lending& lending) {
  min = amounts;
  lendable = percent_of(min, 100 - lending.never_lent);
  largest_loan = percent_of(min, lending.largest_loan);
  if (const std::optional<int> at = lending.recall_at) {
    recall_level = {level_of(min.gpus, *at), level_of(min.cpus, *at), level_of(min.memory, *at)};
  }
}

Books::Books(std::vector<Account> accounts, const Resources& commons)
    : accounts_(std::move(accounts)), commons_(commons) {
  for (const Account& account : accounts_) total(account, 1);
}

void Books::total(const Account& account, int sign) {
  offers_ += account.offer() * sign;
  wanted_back_ += account.wanted_back() * sign;
}

Books::Funding Books::funding(int account, const Resources& charge, bool takes_loans) const {
  const Account& own = accounts_[account];
  const Resources wanted = own.to_borrow(charge);
  if (!wanted.fits_in(supply(account, takes_loans))) return Funding::lacks_loan;
  // Work larger than its Min recalls nothing, so what its group has lent must have somewhere to go.
  if (own.recall_level && own.lent.any() && own.oversize(charge) &&
      !(wanted + own.lent).fits_in(supply(account, true))) {
    return Funding::own_loans_stuck;
  }
  return Funding::found;
}

void Books::book_on_trial(int account, const Resources& charge) {
  Resources wanted = accounts_[account].to_borrow(charge);
  change(account, [&](Account& own) {
    own.use += own.counted(charge);
    own.above += wanted;
  });
  const Resources from_commons = least(wanted, commons_free());
  draw(from_commons);
  wanted -= from_commons;
  for (int lender = 0; lender < size() && wanted.any(); ++lender) {
    const Resources part = least(wanted, accounts_[lender].offer());
    change(lender, [&](Account& other) { other.lent += part; });
    wanted -= part;
  }
}

Books Books::without_borrowers() const {
  std::vector<Account> accounts = accounts_;
  for (Account& account : accounts) {
    account.use = least(account.use, account.min);
    account.above = {};
    account.lent = {};
  }
  return {std::move(accounts), commons_};
}

}  // namespace tenure::scheduler
