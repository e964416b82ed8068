#include <saltus/frontend/language/processes/errand.hpp>

namespace saltus::language {

Errand::Errand(Scheduler& scheduler, const Script& script, double* own_registers)
    : Actor(scheduler, script.name.c_str()), Frame{own_registers}, script_(script) {}

[[gnu::flatten]] Errand& Errand::make(Run& run, const Script& script,
                                      std::span<const double> arguments) {
  Scheduler& scheduler = Scheduler::of(run);
  auto* block = static_cast<std::byte*>(scheduler.pool().take(size_for(script)));
  auto* own_registers = reinterpret_cast<double*>(block + sizeof(Errand));
  for (std::size_t k = 0; k < arguments.size(); ++k) own_registers[k] = arguments[k];
  auto* const errand = new (block) Errand(scheduler, script, own_registers);
  scheduler.admit(*errand);
  return *errand;
}

Flow Errand::wait_with_curves(double duration) {
  curves_->store();
  if (!sleep(duration)) return Flow::wait;
  curves_->load();
  return Flow::go_on;
}

void Errand::end_request() noexcept {
  Claim& claim = *std::exchange(claim_, nullptr);
  registers[granted_] = claim.is_granted() ? 1 : 0;
  if (!claim.is_granted()) claim.station().end(claim);
}

OwnCurves& Errand::curves() {
  if (curves_ == nullptr) {
    curves_ = scheduler().pool().make<OwnCurves>(scheduler(), script_.laws, registers);
  }
  return *curves_;
}

inline bool Errand::proceed() {
  if (claim_ != nullptr) end_request();
  if (pending_ != nullptr) std::exchange(pending_, nullptr)->end(*this, true);
  if (curves_ != nullptr) curves_->load();
  if (script_.routine.resume(scheduler().run(), *this) == Flow::end) return true;
  if (curves_ != nullptr) curves_->store();
  return false;
}

void Errand::dispose() noexcept {
  Pool& pool = scheduler().pool();
  if (claim_ != nullptr) end_request();
  if (pending_ != nullptr) pending_->end(*this, false);
  if (curves_ != nullptr) pool.destroy(curves_);
  leave();
  const std::size_t size = size_for(script_);
  void* const block = this;
  this->~Errand();
  pool.give_back(block, size);
}

void Errand::retire() noexcept {
  dismiss();
  dispose();
}

void Errand::fire(Kernel& /*kernel*/) { take_turn(*this); }

}  // namespace saltus::language
