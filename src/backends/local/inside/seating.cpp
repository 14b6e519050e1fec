#include "backends/local/inside/seating.hpp"

#include <fcntl.h>

namespace tenure::backends {
namespace {

constexpr off_t planning = 0;  // so that two steps do not choose the same seat
constexpr off_t bytes_a_worker = 1 << 20;

off_t byte_of(Seat seat) { return (seat.rank + 1) * bytes_a_worker + seat.card.value_or(-1); }

struct flock one_byte(off_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

Result<> lock(int file, off_t byte, short type) {
  struct flock range = one_byte(byte, type);
  return check(fcntl(file, F_OFD_SETLKW, &range), "lock the file of this job's steps");
}

bool is_locked(int file, off_t byte) {
  struct flock range = one_byte(byte, F_WRLCK);
  return fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace

Result<Seating> Seating::open(const fs::path& file) {
  return Seating(TRY(open_file(file, O_RDWR | O_CREAT)));
}

Result<Step> Seating::try_to_seat(const Plan& plan) const {
  TRY(lock(*file_, planning, F_WRLCK));
  Step step = TRY(plan([&](Seat seat) { return is_locked(*file_, byte_of(seat)); }));
  for (const Seat seat : step.seats) TRY(lock(*file_, byte_of(seat), F_RDLCK));
  TRY(lock(*file_, planning, F_UNLCK));
  return step;
}

}  // namespace tenure::backends
