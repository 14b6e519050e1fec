#pragma once

#include <optional>
#include <span>
#include <string>

// This program also runs inside Tenure's pods. Here is what they and the server agree on.
namespace tenure::backends::kubernetes {

// Programs that need nothing of the image that they run in; see deploy/image/make-kit.
inline constexpr const char* kit_folder = "/tenure/kit";
inline constexpr const char* kit_program = "/tenure/kit/bin/tenure";

// The attempt's Secret. It has these files, and for each rank one with the variables that differ.
inline constexpr const char* plan_folder = "/tenure/plan";
inline constexpr const char* token_file = "token";
inline constexpr const char* variables_file = "variables";  // a `Command` that all ranks share

// The workers' addresses, joined by commas. It is empty until all of them are there.
inline constexpr const char* peers_folder = "/tenure/peers";
inline constexpr const char* peers_file = "addresses";

inline constexpr const char* address_variable = "TENURE_POD_ADDRESS";
inline constexpr int master_port = 29'500;

// What only the init container sees: the files that it makes for the worker, and the private
// folders of the whole group.
inline constexpr const char* made_folder = "/tenure/made";
inline constexpr const char* group_folder = "/tenure/group";
inline constexpr const char* private_folder_name = "files";

// What only a porter sees: a folder to work in, and a folder for each disk under the second.
inline constexpr const char* desk_folder = "/tenure/desk";
inline constexpr const char* lanes_folder = "/tenure/lanes";

// WORKLOAD: copies the kit, and makes the private folder.
inline constexpr const char* setup_flag = "--internal-pod-setup";
// RANK START_FOLDER NAME,NAME... [NOTE...]: the worker's first process.
inline constexpr const char* worker_flag = "--internal-pod-worker";
// [WORK_DISK]: does errands on the volumes that it has, until none has come for a while.
inline constexpr const char* porter_flag = "--internal-pod-porter";

// Runs the one of those that `words` name, if they name one.
std::optional<int> run_in_pod(std::span<const std::string> words);

}  // namespace tenure::backends::kubernetes
