#pragma once

#include <cstddef>
#include <string>

namespace saltus {

class Actor;
class Ranking;

/// Something that a process waits for, other than time. A process may wait for several at once;
/// the first to finish wins, and the others are withdrawn there and then.
class Wait {
 public:
  Wait() = default;
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;

  /// Joins its queue. It may finish at once.
  virtual void begin() = 0;

  /// Leaves its queue. It must not finish any other wait.
  virtual void withdraw() noexcept = 0;

  /// For a wait that is decided only at the process's turn.
  virtual bool holds() { return false; }

  /// To follow "waits for".
  virtual std::string describe() const = 0;

  Actor& actor() const { return *actor_; }

 protected:
  ~Wait() = default;

  Actor* actor_ = nullptr;
  // The links are set as it joins a queue, which most waits never have to.
  Wait* before_;
  union {
    Wait* after_;
    std::size_t heap_index_;  ///< While it stands in a `Ranking` and not in a `Line`.
  };

 private:
  friend Actor;
  friend Ranking;
  template <class>
  friend class Line;

  Wait* sibling_;  ///< The next of its process's waits, or of its holdings.
};

/// A wait that leaves the process holding something, which it gives back at the latest as it ends.
class Holding : public Wait {
 public:
  virtual void give_back() noexcept = 0;

 protected:
  ~Holding() = default;
};

/// Waits in order, linked through themselves.
template <class Member = Wait>
class Line {
 public:
  bool empty() const { return first_ == nullptr; }
  Member* first() const { return static_cast<Member*>(first_); }
  Member* last() const { return static_cast<Member*>(last_); }
  static Member* after(const Wait& member) { return static_cast<Member*>(member.after_); }
  static Member* before(const Wait& member) { return static_cast<Member*>(member.before_); }

  void push_back(Wait& member) {
    member.before_ = last_;
    member.after_ = nullptr;
    (last_ != nullptr ? last_->after_ : first_) = &member;
    last_ = &member;
  }

  void push_front(Wait& member) {
    member.before_ = nullptr;
    member.after_ = first_;
    (first_ != nullptr ? first_->before_ : last_) = &member;
    first_ = &member;
  }

  void remove(Wait& member) noexcept {
    (member.before_ != nullptr ? member.before_->after_ : first_) = member.after_;
    (member.after_ != nullptr ? member.after_->before_ : last_) = member.before_;
  }

  Member& pop_front() {
    Member& member = *first();
    first_ = member.after_;
    (first_ != nullptr ? first_->before_ : last_) = nullptr;
    return member;
  }

 private:
  Wait* first_ = nullptr;
  Wait* last_ = nullptr;
};

}  // namespace saltus
