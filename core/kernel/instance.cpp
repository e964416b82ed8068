#include <saltus/core/expression/text.hpp>
#include <saltus/core/kernel/instance.hpp>

namespace saltus {
namespace {

constexpr std::size_t most_that_stay_cached = 1000;

}  // namespace

Instance::Instance(Kernel& kernel, std::shared_ptr<const Program> program,
                   std::span<Track* const> imports, std::pmr::memory_resource* memory)
    : kernel_(kernel),
      program_(std::move(program)),
      arena_(128 * program_->symbols.variables.size() + 384 * program_->makers.size(), memory),
      tracks_(program_->symbols.variables.size(), &arena_),
      components_(&arena_),
      slots_(program_->symbols.slot_count, &arena_) {
  tracks_[0] = imports.front();
  for (std::size_t id = 1, next = 1; next < imports.size(); ++id) {
    if (program_->symbols.variables.at(id).kind == VariableInfo::Kind::import) {
      tracks_[id] = imports[next++];
    }
  }
  components_.reserve(program_->makers.size());
  try {
    for (const Program::Maker& maker : program_->makers) {
      Component* component = components_.emplace_back(maker.make(*this, maker.plan.get()));
      if (maker.slot != Program::no_slot) slots_[maker.slot] = component;
      if (program_->makers.size() > most_that_stay_cached) note_neighbours();
    }
  } catch (...) {
    destroy_components();
    throw;
  }
  for (std::uint32_t id = 1; id < tracks_.size(); ++id) claim({id});
  for (const Track* import : imports) {
    if (import->writer != nullptr) import->writer->revive(kernel_);
  }
  for (Component* component : components_) kernel_.adopt(*component);
}

Instance::~Instance() { destroy_components(); }

void Instance::destroy_components() {
  kernel_.retire(components_);
  // A block that ends leaves its imports constant, which makes their readers here stale anew.
  for (auto last = components_.rbegin(); last != components_.rend(); ++last) {
    kernel_.retire({&*last, 1});
    std::destroy_at(*last);
  }
  for (const auto& [track, history] : histories_) track->history = nullptr;
}

void Instance::note_neighbours() {
  const std::vector<Program::Maker>& makers = program_->makers;
  const std::size_t end = components_.size();
  if (end < makers.size() && makers[end].home == makers[end - 1].home) return;
  std::size_t first = end - 1;
  while (first > 0 && makers[first - 1].home == makers[first].home) --first;
  kernel_.set_neighbours(std::span(components_).subspan(first), allocate<char>(1));
}

Track& Instance::claim(Variable variable) {
  Track*& track = tracks_[variable.id];
  if (track == nullptr) {
    const VariableInfo& info = program_->symbols.variables[variable.id];
    track = std::construct_at(allocate<Track>(1));
    track->moves = info.moves;
    track->is_read_only = info.kind != VariableInfo::Kind::state;
  }
  return *track;
}

History& Instance::history(Track& track) {
  if (track.history == nullptr) {
    track.history = histories_.emplace_back(&track, std::make_unique<History>()).second.get();
    track.history->append(kernel_.time(), kernel_.segment(track), Change::jump);
  }
  return *track.history;
}

std::string Instance::text(const Expr& expr) const {
  return to_text(expr, [this](Variable variable) { return name(variable); });
}

std::string Instance::why_undefined(const Expr& expr) const {
  const std::string cause = saltus::why_undefined(
      expr, [this](Variable variable) { return kernel_.value(track(variable)); });
  return cause.empty() ? cause : ": " + cause;
}

}  // namespace saltus
