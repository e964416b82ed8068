#pragma once

#include <saltus/frontend/report/recording/camera.hpp>

namespace saltus::page {

/// The film as assets/film.js reads it, in about so many numbers. If every collision fits, balls
/// move smoothly between them; if not, it is a series of stills.
std::string film_json(const Film& film, std::size_t most_numbers);

}  // namespace saltus::page
