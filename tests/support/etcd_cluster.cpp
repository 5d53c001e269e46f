#include "support/etcd_cluster.hpp"

#include <csignal>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "support/free_port.hpp"

namespace dynpool::test {
namespace {

Command followed_by(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

void run_or_throw(const Command& command) {
  const Finished finished = run(command);
  if (finished.status != 0) throw std::runtime_error{command.front() + ": " + finished.err};
}

void append_to_list(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ",") + item;
}

}  // namespace

EtcdCluster::EtcdCluster(bool tls) : tls_{tls} {
  for (std::size_t i = 0; i < size; ++i) {
    Member& member = members_.at(i);
    member.name = "member" + std::to_string(i);
    member.client_url =
        (tls ? "https://127.0.0.1:" : "http://127.0.0.1:") + std::to_string(free_port());
    member.peer_url = "http://127.0.0.1:" + std::to_string(free_port());
  }
  // No common name, which the gateway would refuse once authentication is on.
  if (tls) {
    run_or_throw({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-subj", "/O=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                  key(), "-out", certificate()});
  }
  start_all();
}

std::vector<std::string> EtcdCluster::urls() const {
  return {members_[0].client_url, members_[1].client_url, members_[2].client_url};
}

std::string EtcdCluster::endpoints() const {
  std::string list;
  for (const Member& member : members_) append_to_list(list, member.client_url);
  return list;
}

std::string EtcdCluster::ctl(const Command& arguments, const std::string& input) const {
  std::string living;
  for (const Member& member : members_) {
    if (member.process && !member.frozen) append_to_list(living, member.client_url);
  }
  Finished last;
  const bool taken = eventually([&] {
    last = run(etcdctl(living, arguments), {.input = input});
    return last.status == 0;
  });
  if (!taken) throw std::runtime_error{"etcdctl: " + last.err};
  return last.out;
}

std::string EtcdCluster::get(const std::string& key) const {
  const std::string line = ctl({"get", "--print-value-only", key});
  return line.substr(0, line.rfind('\n'));
}

void EtcdCluster::compact() const {
  const auto reply = nlohmann::json::parse(ctl({"put", "/unrelated", "x", "--write-out=json"}));
  ctl({"compaction", "--physical", reply.at("header").at("revision").dump()});
}

void EtcdCluster::enable_auth() {
  ctl({"user", "add", "root:root-password"});
  ctl({"auth", "enable"});
  auth_ = true;
}

std::size_t EtcdCluster::leader() const {
  std::size_t member = 0;
  const bool found = eventually([&] {
    member = (member + 1) % size;
    const auto status = nlohmann::json::parse(ctl({"endpoint", "status", "--write-out=json"}))
                            .at(member)
                            .at("Status");
    return status.value("leader", nlohmann::json{}) == status.at("header").at("member_id");
  });
  if (!found) throw std::runtime_error{"etcd has no leader"};
  return member;
}

void EtcdCluster::freeze(std::size_t member) {
  members_.at(member).process->signal(SIGSTOP);
  members_.at(member).frozen = true;
}

void EtcdCluster::thaw(std::size_t member) {
  members_.at(member).process->signal(SIGCONT);
  members_.at(member).frozen = false;
}

void EtcdCluster::kill_all() {
  for (Member& member : members_) member.process.reset();
}

void EtcdCluster::start_all() {
  for (Member& member : members_) {
    if (member.process) continue;
    Command command = followed_by(
        {"etcd", "--listen-client-urls", member.client_url, "--advertise-client-urls",
         member.client_url, "--listen-peer-urls", member.peer_url, "--heartbeat-interval=50",
         "--election-timeout=500", "--pre-vote", "--bcrypt-cost=4", "--logger=zap"},
        identity(member));
    if (tls_) {
      command = followed_by(command, {"--cert-file", certificate(), "--key-file", key(),
                                      "--client-cert-auth", "--trusted-ca-file", certificate()});
    }
    member.frozen = false;
    member.process.emplace(command);
  }
  for (const Member& member : members_) {
    if (!member.process->prints("serving client traffic")) {
      throw std::runtime_error{"etcd did not start: " + member.process->err()};
    }
  }
}

void EtcdCluster::save_backup() const {
  // A read makes sure that this member has caught up.
  run_or_throw(etcdctl(members_[0].client_url, {"get", "/"}));
  run_or_throw(etcdctl(members_[0].client_url, {"snapshot", "save", directory_.path() / "backup"}));
}

void EtcdCluster::restore_backup() {
  kill_all();
  for (const Member& member : members_) {
    std::filesystem::remove_all(directory_.path() / member.name);
    run_or_throw(followed_by({"etcdctl", "snapshot", "restore", directory_.path() / "backup"},
                             identity(member)));
  }
  start_all();
}

Command EtcdCluster::identity(const Member& member) const {
  std::string peers;
  for (const Member& peer : members_) append_to_list(peers, peer.name + "=" + peer.peer_url);
  return {"--name=" + member.name, "--data-dir=" + (directory_.path() / member.name).string(),
          "--initial-cluster=" + peers, "--initial-advertise-peer-urls=" + member.peer_url};
}

Command EtcdCluster::etcdctl(const std::string& endpoints, const Command& arguments) const {
  Command command{"etcdctl", "--endpoints", endpoints, "--command-timeout=3s"};
  if (tls_) {
    command =
        followed_by(command, {"--cacert", certificate(), "--cert", certificate(), "--key", key()});
  }
  if (auth_) command.emplace_back("--user=root:root-password");
  return followed_by(command, arguments);
}

}  // namespace dynpool::test
