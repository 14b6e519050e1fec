#pragma once

#include "backends/kubernetes/objects.hpp"
#include "backends/kubernetes/settings.hpp"
#include "backends/launch.hpp"
#include "backends/local/accounts.hpp"

// What the pods of jobs, of deployments and of porters have in common.
namespace tenure::backends::kubernetes {

// Gives a pod no credentials for the cluster, and the site's tolerations.
void add_site_terms(Object& spec, const Settings& settings);

// Has all of a pod run as the account.
void run_as(Object& spec, const Account& account);

// Takes from a container all privileges but these capabilities.
void confine(Object& container, Array capabilities = {});

// Keeps NVIDIA's runtime from showing every card to an image that asks for all.
void hide_cards(Object& container);

Object field_variable(std::string_view name, std::string_view field);

// Requests and limits alike.
Object fixed_resources(const Resources& amounts);

Object mount(std::string_view volume, std::string_view path, bool writable,
             std::string_view part = {});
Object empty_volume(std::string_view name);
Object claimed_volume(std::string_view name, const Disk& disk);

std::string claim_name_of(const std::string& disk);
// The folder of its PersistentVolume that has its files, as in a lane's folder on one machine.
std::string part_for(const Disk& disk);

// Each group has one, for its workloads' private folders.
Disk work_disk(const Settings& settings, std::int64_t group_number);

// A Secret from which the kubelet takes a registry's login.
Object login_secret(const std::string& site, const std::string& space, const std::string& name,
                    const std::string& login);

}  // namespace tenure::backends::kubernetes
