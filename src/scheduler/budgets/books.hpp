#pragma once

// The arithmetic of Min, the commons and loans in one pool. It is small, so that a change can be
// tried on a copy.

#include <optional>
#include <vector>

#include "base/amounts.hpp"
#include "scheduler/site.hpp"

namespace tenure::scheduler {

// A group's Min, or the part of it that is kept for workspaces.
struct Account {
  Resources budgeted;  // unlimited for each resource that counts here, else zero
  Resources min;       // less than the budget says while capacity is lost
  Resources lendable;  // in all
  Resources largest_loan;
  std::optional<Resources> recall_level;  // unlimited for what it has no Min of

  Resources use;  // of what runs or claims, and is not under notice
  Resources guaranteed;
  Resources above;  // what its work draws from the commons, borrows, or has unbacked
  Resources lent;
  bool recalling = false;

  void set_min(const Resources& amounts, const Lending& lending);

  // The part of a charge that this account counts.
  [[nodiscard]] Resources counted(const Resources& charge) const { return least(charge, budgeted); }
  // Whether `base` and `charge` together stay within Min, in all that `charge` asks for.
  [[nodiscard]] bool holds(const Resources& base, const Resources& charge) const {
    const Resources asked = counted(charge);
    return asked.any() && asked.fits_in(excess(min, base));
  }
  [[nodiscard]] bool within_min(const Resources& charge) const { return holds(use, charge); }
  [[nodiscard]] bool oversize(const Resources& charge) const {
    return !counted(charge).fits_in(min);
  }
  // What work of this charge must find in the commons or as loans.
  [[nodiscard]] Resources to_borrow(const Resources& charge) const {
    const Resources asked = counted(charge);
    return least(excess(use + asked, min + above), asked);
  }
  [[nodiscard]] bool recalls_at(const Resources& demand) const {
    return recall_level &&
           (demand.gpus >= recall_level->gpus || demand.cpus >= recall_level->cpus ||
            demand.memory >= recall_level->memory);
  }
  // The most that it may have out, given what it uses itself.
  [[nodiscard]] Resources cover() const { return least(lendable, excess(min, use)); }
  // What it has out, and recalls or can no longer cover.
  [[nodiscard]] Resources wanted_back() const { return recalling ? lent : excess(lent, cover()); }
  // What it would lend to a workload that has `already` of it.
  [[nodiscard]] Resources offer(const Resources& already = {}) const {
    if (recalling) return {};
    return least(excess(cover(), lent), excess(largest_loan, already));
  }
};

class Books {
 public:
  Books() = default;
  Books(std::vector<Account> accounts, const Resources& commons);

  [[nodiscard]] int size() const { return static_cast<int>(accounts_.size()); }
  [[nodiscard]] const Account& operator[](int account) const { return accounts_[account]; }

  template <class Change>
  void change(int account, Change change) {
    total(accounts_[account], -1);
    change(accounts_[account]);
    total(accounts_[account], 1);
  }

  void set_commons(const Resources& commons) { commons_ = commons; }
  void draw(const Resources& amount) { drawn_ += amount; }
  void give_back(const Resources& amount) { drawn_ -= amount; }
  [[nodiscard]] Resources commons_free() const { return excess(commons_, drawn_); }
  [[nodiscard]] Resources overdrawn() const { return excess(drawn_, commons_); }

  [[nodiscard]] bool any_wanted_back() const { return wanted_back_.any(); }
  // What the other accounts would lend to a new workload of this one.
  [[nodiscard]] Resources offered_to(int account) const {
    return offers_ - accounts_[account].offer();
  }
  // All that such a workload could have above its Min.
  [[nodiscard]] Resources supply(int account, bool takes_loans) const {
    return commons_free() + (takes_loans ? offered_to(account) : Resources{});
  }

  enum class Funding : std::uint8_t { found, lacks_loan, own_loans_stuck };
  // Whether new work that is not within Min can borrow what it needs.
  [[nodiscard]] Funding funding(int account, const Resources& charge, bool takes_loans) const;

  // Counts new work, with its backing from whichever lenders come first. Only for a copy.
  void book_on_trial(int account, const Resources& charge);
  // These books as they would be if nobody borrowed.
  [[nodiscard]] Books without_borrowers() const;

 private:
  void total(const Account& account, int sign);

  std::vector<Account> accounts_;
  Resources commons_;
  Resources drawn_;
  Resources offers_;
  Resources wanted_back_;
};

}  // namespace tenure::scheduler
