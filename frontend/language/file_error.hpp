#pragma once

#include <saltus/core/errors.hpp>

namespace saltus {

/// A model file was refused. what() holds every error found, in file order and ready to print:
/// `file:line:column: message`, then the line behind a gutter, with the place marked.
class ModelFileError : public ModelError {
 public:
  using ModelError::ModelError;
};

}  // namespace saltus
