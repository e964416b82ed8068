#include <saltus/discrete/processes/ranking.hpp>

namespace saltus {

void Ranking::insert(const Entry& entry) {
  heap_.emplace_back();
  place(entry, heap_.size() - 1);
}

void Ranking::remove(Wait& wait) noexcept {
  const Entry last = heap_.back();
  heap_.pop_back();
  if (last.wait != &wait) place(last, wait.heap_index_);
}

// Moves the hole up or down to where the entry belongs.
void Ranking::place(Entry entry, std::size_t hole) noexcept {
  const auto fill = [&](const Entry& with, std::size_t next_hole) {
    heap_[hole] = with;
    with.wait->heap_index_ = hole;
    hole = next_hole;
  };
  while (hole > 0 && entry.precedes(heap_[(hole - 1) / 2])) {
    fill(heap_[(hole - 1) / 2], (hole - 1) / 2);
  }
  for (std::size_t child = 2 * hole + 1; child < heap_.size(); child = 2 * hole + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].precedes(heap_[child])) ++child;
    if (!heap_[child].precedes(entry)) break;
    fill(heap_[child], child);
  }
  fill(entry, hole);
}

}  // namespace saltus
