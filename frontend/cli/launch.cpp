#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <saltus/frontend/cli/launch.hpp>
#include <sstream>

namespace saltus::cli {
namespace {

/// How many copies a launcher says it has started.
unsigned long copies_launched() {
  const char* wish = std::getenv("SALTUS_MPI");
  if (wish != nullptr && std::string_view(wish) == "0") return 1;
  // Those of Open MPI; of MPICH and Intel MPI; and of MVAPICH.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (const char* count = std::getenv(name)) return std::strtoul(count, nullptr, 10);
  }
  // In the shell of `srun --pty`, Slurm also counts tasks that run nothing.
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  if (tasks == nullptr || std::getenv("SLURM_PTY_PORT") != nullptr) return 1;
  return std::strtoul(tasks, nullptr, 10);
}

std::unique_ptr<Cluster> join(unsigned long copies) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  const std::filesystem::path path = program.parent_path().parent_path() / "lib/saltus/mpi.so";
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error(
        "it was built without MPI. Install MPI (on Debian, libopenmpi-dev) and build it again");
  }
  // MPI's own plug-ins need its symbols, and it is never unloaded.
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "saltus_join_mpi");
  if (entry == nullptr) throw std::runtime_error(dlerror());
  std::unique_ptr<Cluster> cluster(reinterpret_cast<Cluster* (*)()>(entry)());
  if (cluster->size() == copies) return cluster;
  throw std::runtime_error(
      fmt::format("MPI joined {} of them. Use the launcher of the MPI that it was built with, or "
                  "srun with --mpi=pmix",
                  cluster->size()));
}

/// Its complaints go to the leader, which would otherwise have them printed once for each rank.
Exit follow(std::span<const std::string> words, Cluster& cluster) {
  std::ostringstream unheard, complaint;
  run_command(words, {.out = unheard, .err = complaint, .cluster = &cluster});
  cluster.leave(complaint.view().empty() ? "its command shares no work" : complaint.str());
  return Exit::done;
}

}  // namespace

Exit launch(std::span<const std::string> words, Console console) {
  const unsigned long copies = copies_launched();
  if (copies <= 1) return run_command(words, console);
  std::unique_ptr<Cluster> cluster;
  try {
    cluster = join(copies);
  } catch (const std::exception& error) {
    console.err << fmt::format(
        "saltus: started as one of {} processes, but {}. If each has work of its own, set "
        "SALTUS_MPI=0\n",
        copies, error.what());
    return Exit::bad_input;
  }
  if (!cluster->leads()) return follow(words, *cluster);
  console.cluster = cluster.get();
  return run_command(words, console);
}

}  // namespace saltus::cli
