#include "backends/local/inside/tools.hpp"

#include "backends/local/inside/command.hpp"
#include "backends/local/inside/srun.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/reach.hpp"

namespace tenure::backends {
namespace {

// The work's libraries must not be loaded into this program, so their settings go by other names.
// It is bash because no other shell passes on functions, such as `conda`.
constexpr const char* srun_script = R"(#!{bin}/bash
for name in LD_LIBRARY_PATH LD_PRELOAD; do
  eval "[ -z \"\${{$name+set}}\" ] || export {aside}$name=\"\$$name\""
  unset $name
done
exec {tenure} {flag} {workers} "$@"
)";

constexpr const char* scontrol_script = R"(#!{bin}/bash
case "$1 $2" in
"show hostname" | "show hostnames") printf '%s\n' "${{3:-{workers}}}" | {bin}/tr , '\n' ;;
*)
  echo "scontrol: only 'show hostnames' works here, as this is not Slurm; see 'tenure --help'." >&2
  exit 1
  ;;
esac
)";

// Tenure has checked who is calling, and this server hears nobody else. So it asks for nothing.
// The shell is the work's, as for `exec`: the account's own may be one that forbids logging in.
constexpr const char* sshd_script = R"(#!{bin}/bash
kept={notes}/ssh
{bin}/mkdir -p -m 700 $kept
[[ -x $({bin}/printenv SHELL) ]] || export SHELL={bin}/bash
(unset PWD OLDPWD SHLVL TERM DISPLAY "${{!SSH_@}}"; export -p; declare -fx) >$kept/$$
{bin}/mv $kept/$$ $kept/variables
{bin}/env -i {bin}/flock $kept {bin}/bash --norc -c \
  "[ -f $kept/key ] || {bin}/ssh-keygen -qt ed25519 -N '' -f $kept/key" >&2
exec {bin}/env -i {sshd} -i -e -f /dev/null -h $kept/key -o PermitEmptyPasswords=yes \
  -o AllowUsers=$1 -o PrintLastLog=no -o PrintMotd=no -o AcceptEnv='LANG LC_*' \
  -o 'Subsystem=sftp {sftp}'
)";

// sshd starts a session with no variables, and this gives it the work's.
constexpr const char* login_script = R"(#!{bin}/bash
. {notes}/ssh/variables 2>/dev/null
exec "$SHELL" "$@"
)";

}  // namespace

std::map<std::string, std::string> tools_for(const Toolkit& kit, const std::string& workers) {
  const auto filled = [&](const char* script) {
    using fmt::arg;
    return fmt::format(fmt::runtime(script), arg("bin", kit.folder), arg("tenure", kit.tenure),
                       arg("sshd", kit.sshd), arg("sftp", kit.sftp_server), arg("aside", set_aside),
                       arg("flag", srun_flag), arg("notes", inner_folder), arg("workers", workers));
  };
  return {{"srun", filled(srun_script)},
          {"scontrol", filled(scontrol_script)},
          {"tenure-sshd", filled(sshd_script)},
          {"tenure-login", filled(login_script)}};
}

// The second name is for sshd.
std::string users_of(const Account& account) {
  const std::string home = account.linked ? account.home : private_folder_inside;
  const auto line = [&](std::string_view name, const char* password, std::string_view shell) {
    return fmt::format("{}:{}:{}:{}::{}:{}\n", name, password, account.uid, account.gid, home,
                       shell);
  };
  return line(account.name, "x", account.shell.empty() ? "/bin/bash" : account.shell) +
         line(ssh_user, "", fmt::format("{}/tenure-login", tools_folder));
}

// sshd gives its terminals to the group `tty`, and the sandbox has only the work's own.
std::string groups_of(const Account& account) {
  return fmt::format("{0}:x:{1}:\ntty:x:{1}:\n",
                     account.group_name.empty() ? account.name : account.group_name, account.gid);
}

}  // namespace tenure::backends
