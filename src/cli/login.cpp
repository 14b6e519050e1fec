#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/device_flow.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/prompt.hpp"
#include "cli/saved_login.hpp"
#include "cli/subjects.hpp"
#include "http/url.hpp"
#include "platform/identity/tokens.hpp"
#include "platform/identity/users.hpp"

namespace tenure::cli {
namespace {

using platform::IssuedToken;
using platform::Token;

template <class Proof>
Call proving(std::string_view way, const Proof& proof) {
  return {"POST", fmt::format("/sign-in/{}", way), to_json_text(proof)};
}

Result<Call> gather_proof(const Arguments& arguments, const Login& server) {
  const auto methods =
      TRY(read_reply<platform::SignInMethods>(TRY(send_to(server, {"GET", "/sign-in"}))));
  if (arguments.has("--invitation")) {
    platform::InvitationProof proof{.code = TRY(ask("Invitation code"))};
    proof.password = TRY(ask_new_password());
    return proving("invitation", proof);
  }
  if (methods.oidc && !arguments.has("--user")) {
    return proving("oidc", TRY(approve_in_browser(*methods.oidc, server.ca_file)));
  }
  platform::PasswordProof proof{.user = arguments.text("--user")};
  if (proof.user.empty()) proof.user = TRY(ask("User"));
  proof.password = TRY(ask_secret("Password"));
  return proving("password", proof);
}

Result<int> login(const Arguments& arguments) {
  if (arguments.has("--invitation") && arguments.has("--user")) {
    return fail(Fault::invalid, "an invitation says whose it is; leave --user out");
  }
  Login server = TRY(current_login(arguments.find("URL")));
  server.token.clear();
  server.ca_file = arguments.text("--ca-file", server.ca_file);
  if (!server.ca_file.empty()) server.ca_file = std::filesystem::absolute(server.ca_file);
  if (const Result<> safe = http::check_private(server.url);
      !safe && !arguments.has("--allow-http")) {
    return fail(Fault::invalid, "{}, or with --allow-http", safe.error().message);
  }
  const Call call = TRY(gather_proof(arguments, server));
  const auto session = TRY(read_reply<IssuedToken>(TRY(send_to(server, call))));
  server.token = session.token;
  TRY(save_login(server));
  fmt::print("{}", line(fmt::format("Signed in to {} as {}, until {}.", server.url, session.user,
                                    local_time(session.expires_at))));
  if (TRY(current_login()).token != server.token) {
    fmt::print(stderr, "Unset TENURE_URL and TENURE_TOKEN, which come before this login.\n");
  }
  return 0;
}

// Never a token from the environment, which scripts may share.
Result<int> logout(const Arguments& /*arguments*/) {
  const std::optional<Login> saved = TRY(saved_login());
  if (!saved || saved->token.empty()) return fail(Fault::invalid, "there is no saved login");
  const Result<std::string> revoked = send_to(*saved, {"POST", "/sign-out"});
  TRY(save_login({.url = saved->url, .ca_file = saved->ca_file}));
  if (!revoked && revoked.error().fault != Fault::unauthenticated) {
    return fail(revoked.error().fault, "the token is forgotten here, but was not revoked: {}",
                revoked.error().message);
  }
  fmt::print("Signed out.\n");
  return 0;
}

Result<int> whoami(const Arguments& arguments) {
  return show(
      arguments, {"GET", "/me"}, +[](const platform::User& user) {
        return line(fmt::format("{} ({}, {}){}", user.name, to_word(user.role),
                                to_word(user.source),
                                user.expires_at ? ", until " + local_time(user.expires_at) : ""));
      });
}

Result<int> password(const Arguments& arguments) {
  if (const auto user = arguments.find("USER")) {
    const platform::NewPassword body{TRY(ask_new_password())};
    TRY(send({"PUT", path_of("users", *user) + "/password", to_json_text(body)}));
  } else {
    platform::PasswordChange change;
    change.current = TRY(ask_secret("Current password"));
    change.password = TRY(ask_new_password());
    TRY(send({"PUT", "/me/password", to_json_text(change)}));
  }
  fmt::print("The password is changed.\n");
  return 0;
}

Result<std::string> tokens_path(const Arguments& arguments) {
  std::string user = arguments.text("--user");
  if (user.empty()) user = TRY(read_reply<platform::User>(TRY(send({"GET", "/me"})))).name;
  return path_of("users", user) + "/tokens";
}

std::string tokens_text(const std::vector<Token>& tokens) {
  Table table({{"ID", Align::right}, {"KIND"}, {"NAME"}, {"CREATED"}, {"EXPIRES"}});
  for (const Token& token : tokens) {
    table.add({std::to_string(token.id), std::string(to_word(token.kind)), token.name,
               local_time(token.created_at), local_time(token.expires_at)});
  }
  return table.text();
}

Result<int> list(const Arguments& arguments) {
  return present(arguments, TRY(get_all_pages(TRY(tokens_path(arguments)))), tokens_text);
}

Result<int> create(const Arguments& arguments) {
  platform::NewToken wanted{.name = arguments.text("NAME")};
  TRY(read_option(arguments, "--expires-in", wanted.expires_in));
  const std::string path = TRY(tokens_path(arguments));
  return show(
      arguments, {"POST", path, to_json_text(wanted)},
      +[](const IssuedToken& issued) { return line(issued.token); });
}

Result<int> revoke(const Arguments& arguments) {
  if (arguments.has("ID") == arguments.has("--all")) {
    return fail(Fault::invalid, "give either a token's id, from `tenure token list`, or --all");
  }
  const std::string path = TRY(tokens_path(arguments));
  if (arguments.has("--all")) {
    return show(
        arguments, {"DELETE", path}, +[](const std::vector<Token>& tokens) {
          return fmt::format("Tokens revoked: {}.\n", tokens.size());
        });
  }
  // An empty id would name the whole list.
  const std::int64_t id = TRY(parse_integer(arguments.text("ID")));
  return show(
      arguments, {"DELETE", fmt::format("{}/{}", path, id)},
      +[](const Token& token) { return fmt::format("Revoked token {}.\n", token.id); });
}

}  // namespace

Subject login_commands() {
  const Parameter whose{"--user NAME", "Another user's, for an admin"};
  return {
      "Account",
      {{"login",
        "Sign in, and save the session for later commands",
        {{"[URL]", "The server (default: TENURE_URL, or the last one)"},
         {"--user NAME", "Use a local or LDAP password, even where the site has OIDC"},
         {"--invitation", "Choose a password, with an invitation's code"},
         {"--ca-file FILE", "Trust this certificate authority for the server"},
         {"--allow-http", "Sign in without TLS, though the server is on another machine"}},
        {"tenure login https://gpus.example.edu", "tenure login --user ada < password.txt"},
        login},
       {"logout", "Revoke the saved session", {}, {"tenure logout"}, logout},
       {"whoami", "Show who you are signed in as", {json_flag}, {"tenure whoami"}, whoami},
       {"password",
        "Change your password, or set another user's",
        {{"[USER]", "Whose to set, for an admin"}},
        {"tenure password", "tenure password ada < password.txt"},
        password},
       {.name = "token", .summary = "Make and revoke API tokens"},
       {"token list", "List tokens and sessions", {whose, json_flag}, {"tenure token list"}, list},
       {"token create",
        "Print a new API token, this once",
        {{"NAME", "What it is for"},
         {"--expires-in DURATION", "Its life (default: 90d; at most 366d)"},
         whose,
         json_flag},
        {"tenure token create nightly-runs --expires-in 30d"},
        create},
       {"token revoke",
        "Revoke a token or a session",
        {{"[ID]", "The token"}, {"--all", "All but the one in use"}, whose, json_flag},
        {"tenure token revoke 12", "tenure token revoke --all --user ada"},
        revoke}}};
}

}  // namespace tenure::cli
