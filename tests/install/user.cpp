#include <cstdlib>

#include <saltus/continuous/steppers/stepper.hpp>
#include <saltus/core/calendar/calendar.hpp>

int main() {
  saltus::Calendar calendar;
  calendar.book(2, nullptr);
  calendar.book(1, nullptr);
  return calendar.pop().time == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
