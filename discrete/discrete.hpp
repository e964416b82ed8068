#pragma once

// All that a model of processes, queues, reactions and curves needs.

#include <saltus/continuous/continuous.hpp>
#include <saltus/core/observers/notes.hpp>
#include <saltus/core/observers/observations.hpp>
#include <saltus/discrete/processes/attributes.hpp>
#include <saltus/discrete/processes/signal.hpp>
#include <saltus/discrete/processes/watch.hpp>
#include <saltus/discrete/reactions/reactions.hpp>
#include <saltus/discrete/resources/resource.hpp>
#include <saltus/discrete/resources/store.hpp>
