// From PETSc's database: -pc_spgpu_amg_sweeps 2 becomes amg-sweeps=2.
#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "plugin.hpp"

namespace spgpu::petsc {
namespace {

constexpr std::string_view ownPrefix = "pc_spgpu_";

int deviceNamed(const std::string& name) {
  if (name == "auto") return SPGPU_DEVICE_AUTO;
  if (name == "host") return SPGPU_DEVICE_HOST;
  PetscInt number = 0;
  call(PetscOptionsStringToInt(name.c_str(), &number));
  return static_cast<int>(number);
}

/// Of any PC. The library checks the keys, so all are taken.
std::set<std::string> keysIn(PetscOptions database) {
  char* all = nullptr;
  call(PetscOptionsGetAll(database, &all));
  std::istringstream words(all);
  call(PetscFree(all));
  std::set<std::string> keys;
  for (std::string word; words >> word;) {
    const size_t at = word.rfind(ownPrefix);
    if (word[0] == '-' && at != std::string::npos) keys.insert(word.substr(at + ownPrefix.size()));
  }
  return keys;
}

}  // namespace

Options Options::updatedFor(PC pc) const {
  const char* outer = nullptr;
  PetscOptions database = nullptr;
  call(PCGetOptionsPrefix(pc, &outer));
  call(PetscObjectGetOptions(reinterpret_cast<PetscObject>(pc), &database));
  Options options = *this;
  for (std::string key : keysIn(database)) {
    // PETSc's own look-up knows that mg_levels_ stands for mg_levels_1_.
    const std::string name = std::string("-").append(ownPrefix).append(key);
    std::array<char, PETSC_MAX_PATH_LEN> value{};
    PetscBool isGiven = PETSC_FALSE;
    call(
        PetscOptionsGetString(database, outer, name.c_str(), value.data(), value.size(), &isGiven));
    if (isGiven == PETSC_FALSE) continue;
    std::replace(key.begin(), key.end(), '_', '-');
    if (key == "device") {
      options.device = deviceNamed(value.data());
    } else if (key == "solve") {
      PetscBool solves = PETSC_FALSE;
      call(PetscOptionsStringToBool(value.data(), &solves));
      options.solves = solves != PETSC_FALSE;
    } else {
      options.words[key] = value.data();
    }
  }
  return options;
}

std::string Options::textFor(PetscInt blockSize) const {
  constexpr PetscInt largestBlock = 32;
  std::map<std::string, std::string> all = words;
  all.emplace("preconditioner", "auto");
  // PETSc says when the values are new, so an object need not ask the other ranks each time.
  solves ? all.emplace("method", "auto") : all.emplace("refresh", "manual");
  if (blockSize > 1 && blockSize <= largestBlock)
    all.emplace("amg-block", std::to_string(blockSize));
  std::string text;
  for (const auto& [key, value] : all) text.append(key).append("=").append(value).append(" ");
  return text;
}

}  // namespace spgpu::petsc
