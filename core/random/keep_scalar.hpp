#pragma once

namespace saltus {

/// Keeps an update of this field apart from its neighbours'. GCC otherwise packs them into one
/// vector store, which the next update waits several times as long to read back.
template <class Field>
[[gnu::always_inline]] inline void keep_scalar(Field& field) {
  if constexpr (sizeof(Field) <= sizeof(double)) asm("" : "+m"(field));
}

}  // namespace saltus
