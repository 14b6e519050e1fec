#pragma once

// What stands behind each workload's use above Min: the commons, loans, or nothing. These keep the
// workload's record, the books and the ledger in step.

#include "scheduler/state.hpp"

namespace tenure::scheduler {

// Its commons, loans and unbacked amount together.
Resources backing_of(const Work& work);
// What it has from one lender.
Resources loan_of(const Work& work, int lender);
// Protected work takes no loan, and nor does work on a card that another group is on.
bool takes_loans(const State& state, const Work& work);

void set_commons(State& state, Work& work, const Resources& amount);
void set_unbacked(State& state, Work& work, const Resources& amount);
// Ends its loan from `lender` as moved, if it has one, and opens one for `amount` unless that is 0.
void set_loan(State& state, Work& work, int lender, const Resources& amount);

// Backs as much as it can of what is unbacked: from the commons first, then from the largest
// offers.
void find_backing(State& state, Work& work);

// Counts work towards its account's use, and finds backing for the part above Min.
void book(State& state, Work& work, bool guaranteed);
// Counts restored work with the backing that its record has.
void book_as_recorded(State& state, Work& work);
// Takes it out of the books. Its loans end, and stay in its record until it has gone.
void unbook(State& state, Work& work, LoanEnd ending);
// Does to a copy of the books what `unbook` would do.
void unbook_on_trial(Books& books, const Work& work);

// Once it has gone: marks its loans if it had to be killed, and adds them to its group's record.
void judge_repayment(State& state, Work& work, bool killed);

}  // namespace tenure::scheduler
