#pragma once

#include "platform/pairing.hpp"

namespace tenure::platform {

// What a server needs in order to lead: the data folder's lock, which is the right to run work on
// this machine, and then the database's, which is the right to write.
struct Candidacy {
  store::Connector connect;
  DataFolder folder;
  std::function<Result<bool>()> try_to_lock_folder;  // once had, it is kept
  // Called while another server leads. It pauses, and returns false to give up.
  std::function<bool()> wait;
};

// Stands by until this server leads, and then migrates the store. Gives the connector for the
// writer, each of whose connections holds the database's lock, or an empty one if `wait` gave up.
// Once it is standing by, it sits out a database that is down.
Result<store::Connector> become_leader(const Candidacy& candidacy);

}  // namespace tenure::platform
