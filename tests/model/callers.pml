/* offer.cpp, submission.cpp, reconfiguration.cpp and life_cycle.cpp */

/* Admission is left free, so core matters only as the size above which workers time out. */
inline choose_sizes() {
  select(max : 1 .. SLOTS);
  select(core : 0 .. max)
}

/* It takes any verdict that decide() could give, whatever the capacity and the growth. */
proctype submitter(byte turn) {
  byte slot, chosen, cell;
  bool start_failed;

  atomic { offers == turn && !locked -> locked = true; offers++ }
offer:
  if
  :: !closed && !start_failed && all_threads < max ->
     start_worker(true);
     if
     :: start_failed -> goto offer
     :: else
     fi
  :: atomic {
       !closed && all_threads > 0 ->
       start_failed = false;
       if
       :: threads == 0 -> STEP(wait_for_a_confirmed_thread, unlock; goto wait_for_start)
       :: else
       fi;
       cell = pushed;
       pushed++;
       unlock /* a capture's move constructor runs here */
     }
     atomic { lock; published[cell] = true; cell = 0 }
     STEP(summon_after_publishing, summon_if_needed())
  :: skip /* rejected */
  fi;
  atomic { start_failed = false; callers_done++; unlock; goto done }

wait_for_start: /* It polls, to no effect until then. */
  atomic { (threads > 0 || starting == 0 || closed) && !locked -> locked = true; goto offer }
done:
  skip
}

/* At any moment: perhaps new sizes, and then perhaps a shutdown. */
proctype operator() {
  byte slot, earlier_core;
  bool start_failed;

  if
  :: atomic {
       lock;
       earlier_core = core;
       choose_sizes();
       has_surplus = threads > max;
       if
       :: has_surplus -> STEP(nudge_when_max_falls, nudge_all())
       :: !has_surplus && core < earlier_core -> STEP(nudge_when_core_falls, nudge_all())
       :: else
       fi;
       earlier_core = 0;
       unlock
     }
     atomic { lock }
     do
     :: pushed > popped && all_threads < max && !start_failed -> start_worker(false)
     :: break /* how many it starts does not matter here */
     od;
     atomic { start_failed = false; unlock }
  :: skip
  fi;
  if
  :: atomic {
       lock;
       closed = true;
       core = 0; /* it no longer matters, and this saves states */
       STEP(nudge_on_shutdown, nudge_all());
       unlock;
       callers_done++
     }
  :: callers_done++
  fi
}
