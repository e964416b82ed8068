#pragma once

#include <deque>
#include <saltus/core/kernel/program.hpp>
#include <saltus/frontend/language/names/symbol.hpp>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace saltus::language {

class Translator;

/// All that a file declares. Declarations may come in any order, and a loop's range may read what
/// another loop declares, so loops are written out and definitions worked out on demand.
class Names {
 public:
  explicit Names(Translator& translator) : translator_(translator) {}

  /// Declares every element and works out its value.
  void declare_all(const syntax::Declarations& declarations);

  /// In the order of the file.
  const std::vector<Element*>& elements() const { return in_order_; }

  /// With all its elements; null if there is no such name.
  Symbol* find(Span name);
  Function* find_function(Span name);
  void add_label(Span name);
  /// Refuses an unknown one.
  Label label(Span name);

  /// `use` is where it is read, to blame for a circular definition.
  Value value_of(Element& element, Span use = {});
  const Table& table(Function& function);

  /// Whether the loop has been written out once, and so charged to the budget.
  bool has_counted(const syntax::Repeat& repeat) const { return counted_.contains(&repeat); }

  bool declares(Span name) const { return symbols_.contains(name); }
  bool declares_function(Span name) const { return functions_.contains(name); }
  bool declares_label(Span name) const { return labels_.contains(name); }
  /// The name of a mode with such an arm, if there is one.
  Span mode_with_arm(Span arm) const;
  std::vector<std::string_view> value_names() const;
  std::vector<std::string_view> function_names() const;

 private:
  /// A top-level declaration.
  struct Unit {
    const syntax::Declaration* declaration;
    std::vector<Symbol*> symbols;
    std::vector<Element*> elements;
    bool is_started = false;
  };

  void note(const syntax::Declaration& declaration, std::size_t unit);
  void note_function(const Function& function);
  void write_out(Unit& unit);
  bool declare(std::span<const syntax::Declaration> declarations, const Place& place, Unit& unit);
  void add(Element element, Symbol::Kind kind, const syntax::Reference& target, Unit& unit);
  [[noreturn]] void refuse_clash(Span one, Span other, std::string_view name) const;

  void work_out(Element& element, Span use);
  void work_out_from_top(Element& element);
  Value define(Element& element);
  void check_functions();

  Translator& translator_;
  std::unordered_map<Span, Symbol> symbols_;
  std::unordered_map<Span, Function> functions_;
  std::unordered_map<Span, Span> arms_;
  std::unordered_set<Span> labels_;
  std::unordered_set<const syntax::Repeat*> counted_;
  std::vector<Unit> units_;
  std::deque<Element> elements_;
  std::vector<Element*> in_order_;
  /// The depth at which the outermost definition under way began; -1 when there is none.
  int top_depth_ = -1;
};

}  // namespace saltus::language
