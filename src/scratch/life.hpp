#pragma once

// The life of a job's file system, which is the same for both types and under both schedulers.

#include "base/json.hpp"

namespace tenure::scratch {

// A phase that is a step is recorded before it is taken, and can be taken again.
enum class Phase : std::uint8_t {
  waiting,   // for disks
  checking,  // that they are blank; nothing has been written yet
  creating,
  staging_in,
  ready,
  mounting,
  mounted,
  unmounting,
  staging_out,
  kept,  // its stage-out has failed
  destroying,
  erasing,
  destroyed,
};
BOOST_DESCRIBE_ENUM(Phase, waiting, checking, creating, staging_in, ready, mounting, mounted,
                    unmounting, staging_out, kept, destroying, erasing, destroyed)

// What its job wants of it.
enum class Goal : std::uint8_t {
  prepare,  // filled, and mounted nowhere
  run,      // mounted on the job's nodes
  finish,   // staged out, if the job has had it, and destroyed
  discard,  // destroyed
};
BOOST_DESCRIBE_ENUM(Goal, prepare, run, finish, discard)

struct Life {
  Phase phase = Phase::waiting;
  Goal goal = Goal::prepare;
  bool used = false;  // it has been mounted for the job

  // Once it is ending it never runs again, and what is discarded stays so.
  void aim_at(Goal wanted);

  // The step has been taken, or disks have been found for one that waits.
  void succeed();
  // The step has failed for good. Those that clean up never do.
  void fail();
  // Takes a kept one back to its stage-out.
  void retry();

  [[nodiscard]] bool is_ending() const { return goal >= Goal::finish; }
  [[nodiscard]] bool has_step() const;
  [[nodiscard]] bool is_cleaning_up() const;
  // Whether its job's results are, or may come to be, in it and nowhere else.
  [[nodiscard]] bool may_hold_results() const {
    return phase < Phase::destroying && goal != Goal::discard;
  }

  friend bool operator==(const Life&, const Life&) = default;

 private:
  void settle();
};
BOOST_DESCRIBE_STRUCT(Life, (), (phase, goal, used))

}  // namespace tenure::scratch
