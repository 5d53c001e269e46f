/*
 * The protocol of core/src/engine: submit, search, park, wake, retire, resize and shut down.
 * The names are those of the C++. docs/verification.md says what is left out.
 *
 * Each access to a variable that is shared without the lock is a step of its own. What is touched
 * only under the lock is folded into a neighbouring step, since nobody can look in between.
 */

#define TASKS 2 /* each has a submitter of its own */
#define SLOTS 2 /* the highest maximum */

/*
 * The steps that the protocol cannot do without. The verifier skips the one whose number is in the
 * environment variable WITHOUT, and must then find a fault.
 */
#define summon_after_publishing 1
#define unpark_the_summoned 2
#define look_again_once_seated 3
#define pass_the_search_on 4
#define stay_for_a_reserved_cell 5
#define wait_for_a_confirmed_thread 6
#define nudge_when_a_thread_joins 7
#define nudge_when_max_falls 8
#define nudge_when_core_falls 9
#define nudge_on_shutdown 10
#define STEP(name, action) if :: without != name -> action :: else fi
byte without;

/* Under the lock. */
bool locked, closed;
byte core, max;
byte threads, starting, pushed;
byte starter[SLOTS]; /* the process that waits to learn whether this thread started */
bool brings_task[SLOTS];
byte seats[SLOTS]; /* the first `parked` of them, in order of arrival */

/* Shared without it. */
byte parked, searching, popped;
bool has_surplus, published[TASKS + 1], summoned[SLOTS], unparked[SLOTS];

mtype = { unused, reserved, alive, asleep, wedged };
mtype thread[SLOTS] = unused;
byte offers, callers_done;
hidden byte i, j; /* never live beyond one step */

#define lock !locked -> locked = true
#define unlock locked = false
#define has_ready published[popped]
#define all_threads (threads + starting)

#include "threads.pml"
#include "worker.pml"
#include "callers.pml"

/* When nothing else can move. A task may never end, so no later event hides a lost wake-up. */
inline check_at_rest() {
  byte sleeping, stuck;
  for (i : 0 .. SLOTS - 1) {
    sleeping = sleeping + (thread[i] == asleep);
    stuck = stuck + (thread[i] == wedged)
  }
  /* No deadlock. */
  assert(callers_done == TASKS + 1 && threads == sleeping + stuck);
  /* No lost wake-up: no worker sleeps beside a task. */
  assert(popped == pushed || sleeping == 0);
  /* No stranded task: one that is left waits for a worker that is running another. */
  assert(popped == pushed || stuck > 0);
  /* No idle worker stays that should have left. */
  assert(sleeping == 0 || (!closed && threads <= core))
}

init {
  atomic {
    c_code { now.without = getenv("WITHOUT") ? atoi(getenv("WITHOUT")) : 0; };
    choose_sizes();
    /* Some threads may be there already. */
    do
    :: threads < max -> thread[threads] = alive; threads++
    :: break
    od;
    run worker(0); run worker(1);
    run submitter(0); run submitter(1);
    run operator()
  }
  timeout -> atomic { check_at_rest() }
}
