#include "fleet.hpp"

#include "assignments.hpp"
#include "commands.hpp"
#include "server.hpp"

namespace dynpool::cli {
namespace {

Exit exit_for_etcd(fleet::EtcdError::Code code) {
  using enum fleet::EtcdError::Code;
  // A wrong or missing password is an invalid argument to etcd.
  if (code == unauthenticated || code == permission_denied || code == invalid_argument) {
    return Exit::denied;
  }
  return code == unavailable ? Exit::unreachable : Exit::refused;
}

auto with_fleet_store(Exit (*run)(FleetStore&, const Arguments&)) {
  return [run](const Arguments& arguments) {
    try {
      FleetStore store{arguments};
      return run(store, arguments);
    } catch (const fleet::EtcdError& error) {
      throw Failure{exit_for_etcd(error.code()), error.what()};
    }
  };
}

}  // namespace

std::string shown_settings(const SettingsPatch& settings) {
  json::SettingEdits values;
  for (const SettingField& field : setting_fields()) {
    if (const auto value = field.find(settings)) values[&field] = value;
  }
  return values.empty() ? "-" : write_assignments(values);
}

Command fleet_command() {
  const Parameter service{.name = "SERVICE", .help = "The service's name", .required = true};
  const Parameter wait{"--wait", "DURATION", "How long to wait for the instances' answers (20s)"};
  const char* exit_notes =
      "dynpoolctl fleet --help has --etcd and the other options.\n\n"
      "Exit status:\n"
      "  1 an instance refused it      3 etcd or an instance did not answer\n"
      "  6 another change came first   7 the canary was rolled back";
  return {
      .name = "fleet",
      .summary = "See and change all instances of a service, through etcd",
      .parameters = FleetStore::parameters(),
      .examples = {"fleet status checkout --etcd http://10.0.0.1:2379,http://10.0.0.2:2379",
                   "fleet set checkout orders maxPoolSize=32 --canary 10% --guard 30s",
                   "fleet rollback checkout orders"},
      .notes = "--cacert names the authorities to trust, and --timeout is for each member (3s).",
      .subcommands = {
          {.name = "status",
           .summary = "Show the instances, their drift and their local overrides",
           .parameters = {service},
           .examples = {"fleet status checkout --etcd http://10.0.0.1:2379"},
           .run = with_fleet_store(fleet_status)},
          {.name = "set",
           .summary = "Change settings of a pool on every instance",
           .parameters = {service,
                          pool_parameter,
                          assignments_parameter,
                          {"--canary", "PART", "Try it first on a share or a number: 10%, 3"},
                          {"--guard", "DURATION", "How long to try it (30s); alone, on all"},
                          wait},
           .examples = {"fleet set checkout orders maxPoolSize=32 --etcd http://10.0.0.1:2379",
                        "fleet set checkout orders maxPoolSize=32 --canary 10% --guard 30s",
                        "fleet set checkout orders maxPoolSize=null"},
           .notes = exit_notes,
           .run = with_fleet_store(fleet_set)},
          {.name = "rollback",
           .summary = "Restore the settings before the last change, or end a canary",
           .parameters = {service, {.name = "POOL", .help = "Else the one changed last"}, wait},
           .examples = {"fleet rollback checkout orders --etcd http://10.0.0.1:2379"},
           .notes = exit_notes,
           .run = with_fleet_store(fleet_rollback)}}};
}

}  // namespace dynpool::cli
