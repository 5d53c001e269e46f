/* worker.cpp */

#define may_time_out (threads > core)

proctype worker(byte seat) {
  byte chosen;
  bool timed, overdue;

end_unborn:
  atomic {
    thread[seat] == alive && !locked;
    if
    :: starter[seat] != 0 -> confirm(seat)
    :: else
    fi;
    if
    :: brings_task[seat] -> brings_task[seat] = false; goto execute
    :: else -> goto next
    fi
  }

execute: /* The task ends, or it never does. */
  if
  :: goto next
  :: thread[seat] = wedged;
end_wedged:
     false
  fi;

next:
  if
  :: !has_surplus ->
     if
     :: atomic { has_ready -> popped++; goto execute }
     :: else
     fi
  :: else
  fi;
  searching++;

search: /* A spin polls any number of times, or never, and only its last poll matters. */
  if
  :: !has_surplus ->
     if
     :: atomic { has_ready -> popped++; overdue = false; goto found }
     :: goto park
     fi
  :: goto park
  fi;

park:
  atomic { lock; seats[parked] = seat; parked++ }
  searching--;
look:
  atomic {
    if
    :: threads <= max && has_ready -> STEP(look_again_once_seated, goto get_up)
    :: else
    fi
  }
  atomic {
    overdue = closed || (overdue && may_time_out);
    if
    :: threads > max -> goto retire
    :: threads <= max && overdue ->
       if
       :: pushed > popped -> STEP(stay_for_a_reserved_cell, goto sleep)
       :: else
       fi;
       goto retire
    :: else
    fi;
sleep:
    timed = may_time_out;
    thread[seat] = asleep;
    unlock
  }
end_asleep:
  atomic {
    if
    :: unparked[seat]
    :: timed && !overdue -> overdue = true
    :: overdue && (has_ready || pushed == popped) /* it polls, to no effect until then */
    fi;
    unparked[seat] = false;
    timed = false;
    thread[seat] = alive
  }
  /* Taking the lock and finding itself summoned after all comes to the same as looking later. */
  if
  :: atomic { summoned[seat] -> summoned[seat] = false; goto search }
  :: atomic { !summoned[seat] && !locked -> locked = true; goto look }
  fi;

get_up:
  searching++;
  atomic { stand(seat); unlock; goto search }

found:
  searching--;
  if
  :: parked > 0
  :: else -> goto execute
  fi;
  if
  :: searching == 0
  :: else -> goto execute
  fi;
  if
  :: has_ready -> STEP(pass_the_search_on, atomic { lock }; summon_if_needed(); unlock)
  :: else
  fi;
  goto execute;

retire:
  atomic { stand(seat); threads--; overdue = false }
  has_surplus = threads > max;
  if
  :: has_ready -> summon_if_needed()
  :: else
  fi;
  atomic { thread[seat] = unused; unparked[seat] = false; unlock; goto end_unborn }
}
