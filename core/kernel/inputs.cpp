#include <algorithm>
#include <saltus/core/kernel/inputs.hpp>

namespace saltus {

Inputs::Inputs(Instance& instance, Component& reader, const Binding& binding)
    : shape_(binding.shape.get()),
      track_count_(static_cast<std::uint32_t>(binding.variables.size())),
      constant_count_(static_cast<std::uint32_t>(binding.constants.size())),
      tracks_(instance.allocate<Track*>(track_count_)),
      constants_(instance.allocate<double>(constant_count_)),
      subscriptions_(instance.allocate<Subscription>(track_count_ - shape_->state_count())) {
  std::copy(binding.constants.begin(), binding.constants.end(), constants_);
  for (std::size_t i = 0; i < track_count_; ++i) {
    tracks_[i] = &instance.claim(binding.variables[i]);
    if (i < shape_->state_count()) continue;
    std::construct_at(subscriptions_ + (i - shape_->state_count()), *tracks_[i], reader);
  }
}

}  // namespace saltus
