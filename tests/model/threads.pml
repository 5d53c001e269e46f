/* idle_workers.hpp and threads.cpp. All of it is called with the lock held. */

inline stand(seat) {
  j = 0;
  for (i : 0 .. parked - 1) {
    if
    :: seats[i] != seat -> seats[j] = seats[i]; j++
    :: else
    fi
  }
  parked--;
  seats[parked] = 0
}

/* `parked` cannot change under the lock, so needs_searcher() is one step here. */
inline summon_if_needed() {
  if
  :: parked > 0 && searching == 0 ->
     searching++;
     atomic { chosen = seats[parked - 1]; stand(chosen) }
     summoned[chosen] = true;
     atomic { STEP(unpark_the_summoned, unparked[chosen] = true); chosen = 0 }
  :: else
  fi
}

/* One step: those it wakes can do nothing before the lock is left. */
inline nudge_all() {
  for (i : 0 .. parked - 1) { unparked[seats[i]] = true }
}

/* By the new thread or its starter, whichever has the lock first. */
inline confirm(seat) {
  starter[seat] = 0;
  starting--;
  threads++;
  if
  :: threads > core -> STEP(nudge_when_a_thread_joins, nudge_all())
  :: else
  fi;
  has_surplus = threads > max
}

/* Leaves the lock meanwhile, and may set `start_failed`. */
inline start_worker(with_task) {
  atomic {
    slot = (thread[0] == unused -> 0 : 1);
    assert(thread[slot] == unused);
    thread[slot] = reserved;
    starter[slot] = _pid;
    brings_task[slot] = with_task;
    starting++;
    unlock
  }
  if
  :: thread[slot] = alive;
     atomic {
       lock;
       if
       :: starter[slot] == _pid -> confirm(slot)
       :: else
       fi;
       slot = 0
     }
  :: atomic {
       lock;
       thread[slot] = unused;
       starter[slot] = 0;
       brings_task[slot] = false;
       starting--;
       start_failed = true;
       slot = 0
     }
  fi
}
