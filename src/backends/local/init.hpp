#pragma once

// The first process of a sandbox. It stands between bubblewrap and the command because it can do
// what bubblewrap cannot: pass notice to every process, tell a signal from an exit code, and wait
// for a child that is saving a checkpoint after its shell has died. When it ends, the kernel kills
// all that is left in the sandbox.
namespace tenure::backends {

inline constexpr const char* init_flag = "--internal-init";

// Its descriptors, after the standard three.
namespace init_fd {
inline constexpr int program = 3;
inline constexpr int command = 4;  // a file that holds a `Command`
inline constexpr int control = 5;  // a packet socket to the supervisor; if that closes, init ends
}  // namespace init_fd

// It is told `Order`s (see inside/visit.hpp). It says this first, and later the command's wait
// status, each as an `int`, and passes on each `Knock` from within.
inline constexpr int init_ready = -1;

[[noreturn]] void run_init();

// The same for a pod, whose `init_fd::control` must be in place. There, notice comes as SIGTERM,
// init exits with the command's code, and it writes what that code cannot say to `last_words`.
struct Command;
[[noreturn]] void run_init_in_pod(Command command, const char* last_words);

inline constexpr const char* said_noticed = "noticed";
inline constexpr const char* said_signalled = "signalled";

}  // namespace tenure::backends
