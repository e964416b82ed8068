#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <saltus/discrete/resources/resource.hpp>
#include <saltus/discrete/resources/store.hpp>
#include <saltus/frontend/language/values/evaluate.hpp>

namespace saltus::language {

/// The values of one item in a store.
using Item = boost::container::small_vector<double, 3>;

/// The resources and stores of a file.
struct Facilities {
  /// Blocks find them here by number.
  std::shared_ptr<std::vector<Resource>> resources = std::make_shared<std::vector<Resource>>();
  std::shared_ptr<std::vector<Store<Item>>> stores = std::make_shared<std::vector<Store<Item>>>();

  std::unordered_map<const Term*, const syntax::Facility*> by_target;
  std::unordered_map<Span, const syntax::Put*> first_put;

  std::map<std::pair<const Symbol*, Span>, Symbol> members;
  std::deque<Element> member_elements;
  std::vector<const Element*> capacities;
};

/// The number of the resource or store that a statement names.
Expr facility_number(const syntax::Reference& reference, Symbol::Kind kind, const Context& context);

}  // namespace saltus::language
