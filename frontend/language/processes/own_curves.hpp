#pragma once

#include <list>
#include <map>
#include <mutex>
#include <saltus/discrete/processes/attributes.hpp>
#include <saltus/discrete/processes/patterns.hpp>
#include <saltus/frontend/language/values/value.hpp>

namespace saltus::language {

/// An expression of a process that is followed while the process waits.
struct Followed {
  Expr expr;
  std::map<std::uint32_t, VariableInfo> attributes;  ///< Those that it reads, by register.
};

/// `x' = rate` in a block. The attribute is among those of the rate.
struct Law {
  std::uint32_t attribute;
  Followed rate;
};

/// The sets of laws that have applied together in one routine, each compiled on first use.
class LawBook {
 public:
  const Pattern& pattern(std::span<const Law* const> laws, const Run& run);

 private:
  struct Before {
    using is_transparent = void;
    bool operator()(std::span<const Law* const> a, std::span<const Law* const> b) const;
  };

  std::mutex compiling_;
  std::map<std::vector<const Law*>, std::unique_ptr<Pattern>, Before> patterns_;
};

/// The attributes of one process that have derivatives, and those that these read. In its turn they
/// are registers like any other; while it waits they are tracks.
class OwnCurves {
 public:
  OwnCurves(Scheduler& scheduler, LawBook& book, double* registers);

  /// In place of any earlier law of the attribute.
  void apply(const Law& law);

  /// The registers from this one on are no longer attributes.
  void drop_from(std::uint32_t first);

  /// Before time passes, and after.
  void store();
  void load();

  /// After `store`. Null if the register has no track.
  Track* find(std::uint32_t attribute);

 private:
  struct Mirror {
    Track track;
    std::uint32_t attribute;
    double loaded;
  };

  void take_apart();
  void put_together();

  Scheduler& scheduler_;
  LawBook& book_;
  double* registers_;
  std::pmr::vector<const Law*> laws_;  ///< By attribute.
  std::pmr::list<Mirror> mirrors_;
  std::optional<Motion> motion_;
};

}  // namespace saltus::language
