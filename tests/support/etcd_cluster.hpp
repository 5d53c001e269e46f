#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "support/child_process.hpp"

namespace dynpool::test {

/// Three real etcd members on loopback, with quick elections. It is looked at through etcdctl, so
/// that no test takes dynpool's word for what is stored.
class EtcdCluster {
 public:
  static constexpr std::size_t size = 3;

  /// With `tls`, members and clients must both show certificate(). Returns once there is a leader.
  explicit EtcdCluster(bool tls = false);

  std::vector<std::string> urls() const;
  /// With commas between them.
  std::string endpoints() const;
  /// For 127.0.0.1, and its own authority.
  std::string certificate() const { return directory_.path() / "certificate.pem"; }
  std::string key() const { return directory_.path() / "key.pem"; }

  /// Runs etcdctl as soon as the living members take the command, and returns its output.
  std::string ctl(const Command& arguments, const std::string& input = "") const;
  void put(const std::string& key, const std::string& value) const { ctl({"put", key}, value); }
  /// Empty if there is no such key.
  std::string get(const std::string& key) const;
  /// Discards all history.
  void compact() const;
  /// Turns authentication on, after which ctl() acts as root.
  void enable_auth();

  std::size_t leader() const;
  pid_t pid(std::size_t member) const { return members_.at(member).process->pid(); }
  /// A frozen member accepts connections and answers nothing, as one beyond a partition does.
  void freeze(std::size_t member);
  void thaw(std::size_t member);
  void kill(std::size_t member) { members_.at(member).process.reset(); }
  void kill_all();
  /// Starts the members that are not running, on the data that they had.
  void start_all();

  void save_backup() const;
  /// Replaces the cluster with one made from that backup.
  void restore_backup();

 private:
  struct Member {
    std::string name;
    std::string client_url;
    std::string peer_url;
    std::optional<ChildProcess> process;
    bool frozen = false;
  };

  /// What both etcd and a restore must know of a member.
  Command identity(const Member& member) const;
  Command etcdctl(const std::string& endpoints, const Command& arguments) const;

  TempDir directory_;
  bool tls_;
  bool auth_ = false;
  std::array<Member, size> members_;
};

}  // namespace dynpool::test
