#pragma once

#include <saltus/core/compiler.hpp>
#include <saltus/discrete/processes/awaitables.hpp>

namespace saltus {

/// Names a broadcast: a message goes to all who wait for it then, and is not kept.
/// For messages that wait to be picked up, use a `Store`.
template <class Message = std::monostate>
class Signal {
 public:
  class State;

  class [[nodiscard]] Receipt final : public Waiting<Receipt> {
   public:
    explicit Receipt(State& signal) : signal_(signal) {}

    void begin() override { signal_.receivers_.push_back(*this); }
    void withdraw() noexcept override { signal_.receivers_.remove(*this); }
    std::string describe() const override { return "the signal '" + signal_.name_ + "'"; }
    Message result() { return std::move(message_).value(); }

   private:
    friend State;

    State& signal_;
    std::optional<Message> message_;
  };

  /// What `run[signal]` gives.
  class State final : public Component {
   public:
    using Plan = std::string;

    State(Instance& /*instance*/, const Plan& name) : Component({}), name_(name) {}

    /// Gives the number of receivers.
    std::size_t send(const Message& message = {}) {
      std::size_t count = 0;
      for (; !receivers_.empty(); ++count) {
        receivers_.first()->message_.emplace(message);
        Receipt& receipt = receivers_.pop_front();
        receipt.actor().finish(receipt);
      }
      return count;
    }

    /// `co_await` it for the next message.
    Receipt receive() { return Receipt(*this); }

    Description describe() const override { return {"signal", name_}; }

   private:
    friend Receipt;

    const std::string& name_;
    Line<Receipt> receivers_;
  };

  Signal(Model& model, std::string name) : slot_(model.add_slot()) {
    model.declare([slot = slot_, name = std::move(name)](Compiler& compiler) {
      compiler.add<State>(name, slot);
    });
  }

  State& read(const Run& run) const { return static_cast<State&>(run.slot(slot_)); }

 private:
  std::uint32_t slot_;
};

}  // namespace saltus
