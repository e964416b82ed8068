#pragma once

#include <cstdint>
#include <saltus/core/calendar/calendar.hpp>
#include <saltus/core/curves/history.hpp>
#include <saltus/core/time.hpp>
#include <string>

namespace saltus {

class Kernel;
struct Track;

/// The order in which stale components predict, so that each sees settled inputs.
enum class Stage : std::uint8_t {
  switches,   ///< Where a surface that steers an ODE goes first after a jump.
  curves,     ///< Whatever publishes segments.
  crossings,  ///< Surfaces, one stage later for each that they contain.
  slides = 61,
  conditions,
  observers
};

/// The order in which components that are due at one instant fire. Equals go by seniority, then
/// first come first.
/// Declared events lie between `first_declared` and `scheduled`, in the order of declaration.
enum class Turn : std::uint32_t {
  internal,   ///< Before any event; it changes no state, and only marks something as stale.
  continued,  ///< A process whose wait turns out to have been over from its beginning.
  started,    ///< A new process.
  first_declared,
  scheduled = 0xF000'0000,
  check = 0xFFFF'FFFF
};

/// How traces and explanations refer to a component.
struct Description {
  std::string kind;
  std::string name;
  std::string detail;
};

/// The one kind of thing that the kernel runs. It has at most one booking at a time.
class Component {
 public:
  struct Traits {
    Turn turn = Turn::internal;
    Stage stage = Stage::curves;
    bool passive = false;         ///< It only observes, so its booking keeps no run alive.
    bool early : 1 = false;       ///< After a jump it predicts in `Stage::switches`.
    bool ticks : 1 = false;       ///< Under time slicing, `tick` is called.
    bool is_process : 1 = false;  ///< It is never passive, and its turn is never internal.
  };

  explicit Component(const Traits& traits) : traits_(traits) {}
  Component(const Component&) = delete;
  Component& operator=(const Component&) = delete;
  virtual ~Component() = default;

  /// Something that it reads has changed, at worst by `change`. Also called once at the start.
  virtual void predict(Kernel& /*kernel*/, Change /*change*/) {}

  /// Its booking is due. By default it predicts again.
  virtual void fire(Kernel& kernel);

  /// A slice of time has passed. By default it predicts again.
  virtual void tick(Kernel& kernel);

  /// The warm-up has ended: forget what was observed.
  virtual void reset(Kernel& /*kernel*/) {}

  /// An action has given a new value to a track that this component writes.
  virtual void assigned(Kernel& kernel, Track& track);

  /// Brings the segment of a track that is a view up to date, as it is about to be read.
  virtual void serve(const Kernel& /*kernel*/, Track& /*track*/) {}

  /// A curve that it reads can go no further. A guard within tolerance has then arrived.
  virtual void close_in(Kernel& /*kernel*/) {}

  /// More than observers now read a track that it writes.
  virtual void revive(Kernel& /*kernel*/) {}

  virtual Description describe() const = 0;

  /// For `explain`. An empty kind leaves it out.
  virtual Description explain(Kernel& /*kernel*/) { return {}; }

  const Traits& traits() const { return traits_; }
  std::uint64_t seniority() const { return seniority_; }
  bool is_booked() const { return booking_ != Booking::none; }

  /// The time of its booking, or of the one that fired last.
  const Time& due() const { return due_; }

 protected:
  /// For its next booking. Within a turn the lowest seniority goes first.
  void set_turn(Turn turn, std::uint64_t seniority) {
    traits_.turn = turn;
    seniority_ = seniority;
  }

  /// For a process: what it is likely to use at its next turn, to be fetched ahead of that.
  void set_workplace(const void* memory) { workplace_ = memory; }

  bool is_stale() const { return stale_; }

  /// Whether an input has jumped since it last predicted.
  bool is_outdated() const { return stale_ && worst_change_ == Change::jump; }

  /// Makes it passive if all that read the track are. It must not be booked.
  void serve_readers_of(const Track& track);

 private:
  friend class Kernel;
  enum class Booking : std::uint8_t { none, calendar, agenda };

  Time due_;
  Time stale_since_;
  union {
    Component* next_stale_ = nullptr;
    const void* workplace_;  ///< Of a process, which is never stale.
  };
  union {
    Calendar::Ticket ticket_{};
    std::uint32_t agenda_slot_;
  };
  std::uint64_t seniority_ = 0;
  std::uint32_t ticker_slot_ = 0;  ///< From 1.
  Traits traits_;
  std::uint8_t lines_before_ = 0;  ///< The cache lines around it that its firing is likely to need.
  std::uint8_t lines_after_ = 0;
  Booking booking_ = Booking::none;
  bool stale_ = false;
  Change worst_change_ = Change::smooth;
};

}  // namespace saltus
