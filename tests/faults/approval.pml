/*
 * The life of an approval, for Spin. One request is sent again and again, and waits for a person.
 * Another request needs none. At any moment the person may answer, the time may run out, the
 * window may change, or the coordinator may die. act.pml has what follows the spend.
 *
 * Each of these switches removes one safeguard, and must make the check fail:
 *   HOLDS_TURN      a waiting request keeps its turn
 *   ASKS_AGAIN      a retry does not join the request that waits
 *   NO_SECOND_LOOK  the window is not compared with the picture after the yes
 *   ANSWER_BY_PLACE an answer is for whichever ask waits, and not for the one that was shown
 *   RESUMES_ASK     a coordinator that starts takes an ask without a no for granted
 *   VOLATILE_SPEND  the spend is not on disk before the dispatch
 */
#define FAULTS 2
#define CHANGES 2

mtype = { none, waiting, yes, no, completed, refused, unknown };
mtype:step = { idle, asking, approved, checked, spent };

/* On disk. */
bool intent;
mtype stored = none;

/* In the coordinator's memory. An ask's id is never used again. */
mtype:step at = idle;
mtype ask = none;
byte ask_id, ask_picture, asks_this_run;
bool has_turn;

/* The world. The person has looked at one ask, and may have said yes to its picture. */
byte window, faults, sent, seen_id, seen_picture, agreed_picture;
bool agreed;

inline finish(value) { stored = value; intent = false; at = idle; ask = none; has_turn = false }

inline open_ask() {
  ask = waiting; ask_id++; ask_picture = window; at = asking;
  asks_this_run++;
  assert(asks_this_run == 1)                            /* A retry does not ask twice. */
}

/* It names its window, so a retry is good after a restart too. */
active proctype Request() {
end:
  do
  :: atomic { stored == none && at == idle ->
#ifdef HOLDS_TURN
       has_turn = true;
#endif
       open_ask() }
#ifdef ASKS_AGAIN
  :: atomic { at == asking && ask == waiting -> open_ask() }
#endif
  :: atomic { at == asking && ask == waiting -> ask = no }   /* The time runs out. */
  :: atomic { at == asking && ask == no -> finish(refused) }
  :: atomic { at == asking && ask == yes -> has_turn = true; at = approved }
  :: atomic { at == approved ->
#ifndef VOLATILE_SPEND
       intent = true;
#endif
       at = spent }
  /* The input service has the window compared once more, just before the press. */
  :: atomic { at == spent ->
#ifndef NO_SECOND_LOOK
       if :: window != ask_picture -> finish(refused) :: else ->
#endif
       sent++;
       assert(sent == 1);                               /* It works once. */
       assert(agreed && agreed_picture == window);      /* Only what the person saw. */
       at = checked
#ifndef NO_SECOND_LOOK
       fi
#endif
     }
  :: atomic { at == checked -> finish(completed) }
  od
}

active proctype Person() {
end:
  do
  :: atomic { ask == waiting && seen_id != ask_id -> seen_id = ask_id; seen_picture = ask_picture }
#ifdef ANSWER_BY_PLACE
  :: atomic { ask == waiting && seen_id != 0 ->
#else
  :: atomic { ask == waiting && seen_id == ask_id ->
#endif
       if :: ask = yes; agreed = true; agreed_picture = seen_picture :: ask = no fi }
  od
}

active proctype World() {
end:
  do
  :: atomic { window < CHANGES -> window++ }
  :: atomic { ask == waiting -> assert(!has_turn) }     /* It holds up nobody. */
  :: atomic { stored == refused -> assert(sent == 0) }
  :: atomic { faults < FAULTS ->                        /* The coordinator dies, and starts. */
       faults++; asks_this_run = 0; has_turn = false;
       if
       :: intent -> finish(unknown)
#ifdef RESUMES_ASK
       :: !intent && ask == waiting -> ask = yes
#endif
       :: else -> at = idle; ask = none
       fi }
  od
}
