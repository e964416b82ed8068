// The module that the command loads when an MPI launcher has started it, and not otherwise.

#include <saltus/core/cluster/mpi.hpp>

extern "C" saltus::Cluster* saltus_join_mpi() { return new saltus::MpiCluster; }
