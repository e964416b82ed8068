#include <saltus/frontend/language/processes/errand.hpp>

namespace saltus::language {

Errand::Errand(Scheduler& scheduler, double* own_registers)
    : Actor(scheduler, ""), Frame{own_registers} {}

Errand& Errand::build(Scheduler& scheduler, const Script& script) {
  auto* block = static_cast<std::byte*>(scheduler.pool().take(size_for(script)));
  auto* own_registers = reinterpret_cast<double*>(block + sizeof(Errand));
  return static_cast<Errand&>(scheduler.admit(*new (block) Errand(scheduler, own_registers)));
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
    curves_ = scheduler().pool().make<OwnCurves>(scheduler(), script_->laws, registers);
  }
  return *curves_;
}

inline bool Errand::proceed() {
  if (claim_ != nullptr) end_request();
  if (pending_ != nullptr) std::exchange(pending_, nullptr)->end(*this, true);
  if (curves_ != nullptr) curves_->load();
  if (script_->routine.resume(scheduler().run(), *this) == Flow::end) return true;
  if (curves_ != nullptr) curves_->store();
  return false;
}

[[gnu::noinline]] void Errand::dispose() noexcept {
  Pool& pool = scheduler().pool();
  if (claim_ != nullptr) end_request();
  if (pending_ != nullptr) pending_->end(*this, false);
  if (curves_ != nullptr) drop_curves();
  leave();
  const std::size_t size = size_for(*script_);
  void* const block = this;
  this->~Errand();
  pool.give_back(block, size);
}

[[gnu::noinline]] void Errand::drop_curves() noexcept {
  scheduler().pool().destroy(std::exchange(curves_, nullptr));
}

[[gnu::noinline]] void Errand::retire() noexcept {
  if (curves_ != nullptr) drop_curves();
  if (const std::size_t room = room_for(*script_); room < Scheduler::rest_rooms) return rest(room);
  dismiss();
  dispose();
}

void Errand::fire(Kernel& /*kernel*/) { take_turn(*this); }

}  // namespace saltus::language
