#pragma once

#include <saltus/core/compiler.hpp>
#include <saltus/discrete/processes/awaitables.hpp>
#include <saltus/discrete/resources/level.hpp>
#include <saltus/discrete/resources/ring.hpp>

namespace saltus {

/// What a store says of itself, since the warm-up. What was not observed is not a number.
struct StoreReport {
  std::string name;
  double capacity;
  LevelReport size;
  std::uint64_t put;
  std::uint64_t taken;
};

/// The part of a store in one run that does not depend on its kind of item.
class Stock : public Component {
 public:
  struct Plan {
    std::string name;
    Variable capacity, size;
  };

  double size() const { return size_.value(); }
  StoreReport report() const;
  const std::string& name() const { return plan_.name; }

  void predict(Kernel& kernel, Change change) override;
  void reset(Kernel& kernel) override;
  Description describe() const override { return {"store", name()}; }

 protected:
  Stock(Instance& instance, const Plan& plan);

  Kernel& kernel_;
  Level size_;
  const double& capacity_;
  std::uint64_t taken_ = 0;
  double size_at_reset_ = 0;
  const Plan& plan_;
};

/// A store in one run: what `run[store]` gives.
template <class Item>
class Shelf final : public Stock {
 public:
  class [[nodiscard]] Put final : public Waiting<Put> {
   public:
    Put(Shelf& shelf, Item&& item) : shelf_(shelf), item_(std::move(item)) {}

    [[gnu::always_inline]] bool run_alone(Actor& actor) {
      actor.set_workplace(&shelf_.size_);
      if (!actor.is_unhindered() || !shelf_.offer(item_)) [[unlikely]] {
        return Waiting<Put>::run_alone(actor);
      }
      return true;
    }
    void begin() override {
      const Take* taker = shelf_.takers_.first();
      const bool meets_itself = taker != nullptr && &taker->actor() == this->actor_;
      if (!meets_itself && shelf_.offer(item_)) return this->actor_->finish(*this);
      shelf_.putters_.push_back(*this);
    }
    void withdraw() noexcept override { shelf_.putters_.remove(*this); }
    std::string describe() const override { return "room in '" + shelf_.name() + "'"; }
    void result() const {}

   private:
    friend Shelf;

    Shelf& shelf_;
    Item item_;
  };

  class [[nodiscard]] Take final : public Waiting<Take> {
   public:
    explicit Take(Shelf& shelf) : shelf_(shelf) {}

    [[gnu::always_inline]] bool run_alone(Actor& actor) {
      actor.set_workplace(&shelf_.size_);
      if (!actor.is_unhindered() || !shelf_.fetch(item_)) [[unlikely]] {
        return Waiting<Take>::run_alone(actor);
      }
      return true;
    }
    void begin() override {
      const Put* putter = shelf_.putters_.first();
      const bool meets_itself = putter != nullptr && &putter->actor() == this->actor_;
      if (!meets_itself && shelf_.fetch(item_)) return this->actor_->finish(*this);
      shelf_.takers_.push_back(*this);
    }
    void withdraw() noexcept override { shelf_.takers_.remove(*this); }
    std::string describe() const override { return "an item from '" + shelf_.name() + "'"; }
    Item result() { return std::move(item_).value(); }

   private:
    friend Shelf;

    Shelf& shelf_;
    std::optional<Item> item_;
  };

  Shelf(Instance& instance, const Plan& plan) : Stock(instance, plan) {}

  /// `co_await` it: it waits for room.
  Put put(const Item& item) { return {*this, Item(item)}; }
  Put put(Item&& item) {
#if !defined(__clang__) && __GNUC__ < 13
    static_assert(!std::is_aggregate_v<Item> || std::is_trivially_destructible_v<Item>,
                  "this GCC destroys an aggregate twice if it is built inside a co_await "
                  "expression; name the item first, then use put(item) or put_from(item)");
#endif
    return put_from(item);
  }

  /// As `put(std::move(item))`.
  Put put_from(Item& item) { return {*this, std::move(item)}; }

  /// `co_await` it for the oldest item.
  Take take() { return Take(*this); }

  /// These never wait, so plain actions can use them too. False or empty if they would have to.
  bool try_put(Item item) { return offer(item); }
  std::optional<Item> try_take() {
    std::optional<Item> item;
    fetch(item);
    return item;
  }

 private:
  [[gnu::always_inline]] bool offer(Item& item) {
    if (!takers_.empty()) [[unlikely]] {
      hand_to_taker(item);
      return true;
    }
    if (size() >= capacity_) return false;
    items_.push(std::move(item));
    size_.add(kernel_, 1);
    return true;
  }

  // With no capacity at all, an item passes straight through from one who waits to put it.
  [[gnu::always_inline]] bool fetch(std::optional<Item>& item) {
    if (!putters_.empty()) [[unlikely]] {
      admit_putter();
    } else if (items_.empty()) {
      return false;
    } else {
      size_.add(kernel_, -1);
    }
    item.emplace(items_.pop());
    ++taken_;
    return true;
  }

  [[gnu::noinline]] void hand_to_taker(Item& item) {
    takers_.first()->item_.emplace(std::move(item));
    Take& taker = takers_.pop_front();
    ++taken_;
    taker.actor().finish(taker);
  }

  [[gnu::noinline]] void admit_putter() {
    items_.push(std::move(putters_.first()->item_));
    Put& putter = putters_.pop_front();
    putter.actor().finish(putter);
  }

  Ring<Item> items_;
  Line<Take> takers_;
  Line<Put> putters_;
};

/// Names a store of items, first in, first out. With a capacity of 0, each `put` meets a `take`.
template <class Item>
class Store {
 public:
  Store(Model& model, const std::string& name, Amount initial_capacity = infinity)
      : capacity(model.parameter(name + ".capacity", std::move(initial_capacity))),
        size(model.add_variable({name + ".size", VariableInfo::Kind::derived})),
        slot_(model.add_slot()) {
    model.declare([plan = Stock::Plan{name, capacity, size}, slot = slot_](Compiler& compiler) {
      compiler.add<Shelf<Item>>(plan, slot);
    });
  }

  Shelf<Item>& read(const Run& run) const { return static_cast<Shelf<Item>&>(run.slot(slot_)); }

  Variable capacity;  ///< A parameter.
  Variable size;

 private:
  std::uint32_t slot_;
};

/// Of every store of the run, in the order of declaration.
std::vector<StoreReport> store_reports(const Run& run);

}  // namespace saltus
