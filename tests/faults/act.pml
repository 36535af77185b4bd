/*
 * The life of an action, for Spin. Two requests race for one lease, and each is sent again until
 * it is answered. At any moment the coordinator or the input service may die, the coordinator may
 * give up on a frozen service, or an answer may be lost. A batch is two events: press and release.
 *
 * Each of these switches removes one safeguard, and must make the check fail:
 *   VOLATILE_SPEND   the spend is not on disk before the dispatch
 *   NO_FENCE         a lease opens without the fence having been raised
 *   NO_NONCE         a restarted input service takes its predecessor's grants
 *   UNSTORED_REFUSAL a refusal is answered but not stored
 *   NO_RECOVERY      a restarted input service does not let up what was held
 */
#define REQUESTS 2
#ifndef FAULTS
#define FAULTS 3
#endif
#define NOBODY 255

mtype = { none, completed, refused, partial, unknown };
mtype:step = { idle, checked, spent, dispatched, concluded };

/* On disk. */
bool intent[REQUESTS];
mtype stored[REQUESTS] = none;

/* In the coordinator's memory. */
bool lease_open = true, lease_taken, fenced = true;
byte turn = NOBODY;
mtype:step at = idle;
mtype outcome = none, report = none;

/* In the input service's memory. */
byte boot, fence, running = NOBODY, running_fence, running_sent;
bool accepted[REQUESTS];

/* A grant stays on the wire for ever, so it can arrive late, and twice. */
typedef Grant { bool minted; byte boot; byte fence };
Grant grants[REQUESTS];
byte link_boot, link_fence;

/* What the world has seen. */
byte sent[REQUESTS], faults;
mtype told[REQUESTS] = none;
bool held, observed_again, given_up[REQUESTS];

inline store(r, value) { stored[r] = value; intent[r] = false }

inline tell(r, value) {
  assert(told[r] == none || told[r] == value);
  assert(value != completed || sent[r] == 2);
  assert(value != partial || sent[r] == 1);
  assert(value != refused || sent[r] == 0);
  told[r] = value
}

inline end_turn() { turn = NOBODY; at = idle; outcome = none; report = none }

/* The coordinator's work for one request, which may arrive any number of times. */
proctype Request(byte r) {
end:
  do
  :: atomic { stored[r] != none && turn != r -> tell(r, stored[r]) }
  :: atomic { stored[r] == none && turn == NOBODY && fenced ->
       turn = r;
       if
       :: lease_open && !lease_taken -> lease_taken = true; at = checked
       :: lease_open && !lease_taken -> outcome = refused; at = concluded /* The window moved. */
       :: else -> outcome = refused; at = concluded
       fi }
  :: atomic { turn == r && at == checked ->
#ifndef VOLATILE_SPEND
       intent[r] = true;
#endif
       at = spent }
  :: atomic { turn == r && at == spent ->
       grants[r].minted = true; grants[r].boot = link_boot; grants[r].fence = link_fence;
       at = dispatched }
  :: atomic { turn == r && at == dispatched && report != none ->
       outcome = report;
       lease_taken = (report != refused);
       at = concluded }
  :: atomic { turn == r && at == dispatched && report == none && grants[r].boot != boot ->
       outcome = unknown; fenced = false; given_up[r] = true; at = concluded }
  :: atomic { turn == r && at == concluded ->
#ifdef UNSTORED_REFUSAL
       if :: outcome == refused -> tell(r, refused) :: else -> store(r, outcome) fi;
#else
       store(r, outcome);
#endif
       end_turn() }
  od
}

/* Greets the input service and raises its fence. Only then does a new lease open. */
active proctype Link() {
end:
  do
  :: atomic { !fenced && turn == NOBODY ->
#ifndef NO_FENCE
       fence++; running = NOBODY; held = false;
#endif
       link_boot = boot; link_fence = fence; fenced = true; observed_again = true }
  od
}

inline answer(r, value) {
  if :: turn == r && at == dispatched -> report = value :: else -> skip fi;
  running = NOBODY; running_sent = 0; running_fence = 0
}

#ifdef NO_NONCE
#define FOR_THIS_RUN(r) true
#else
#define FOR_THIS_RUN(r) (grants[r].boot == boot)
#endif

proctype Delivery(byte r) {
end:
  do
  :: atomic { running == NOBODY && grants[r].minted && !accepted[r] && FOR_THIS_RUN(r) &&
              grants[r].fence >= fence ->
       accepted[r] = true; running = r; running_fence = grants[r].fence; running_sent = 0 }
  :: atomic { running == r && running_sent < 2 && running_fence >= fence ->
       sent[r]++; running_sent++; held = (running_sent == 1);
       assert(sent[r] <= 2 && sent[1 - r] == 0);      /* One lease, one action, once. */
       assert(told[r] != refused);                     /* A refusal holds for ever. */
       assert(!(given_up[r] && observed_again)) }      /* Nothing lands behind a new lease. */
  :: atomic { running == r && running_sent == 0 -> answer(r, refused) }
  :: atomic { running == r && running_sent == 1 -> held = false; answer(r, partial) }
  :: atomic { running == r && running_sent == 2 -> answer(r, completed) }
  od
}

active proctype Faults() {
  byte r;
end:
  do
  :: atomic { faults < FAULTS -> /* The coordinator dies, starts and recovers. */
       faults++;
       if :: turn != NOBODY && at == dispatched -> given_up[turn] = true :: else -> skip fi;
       for (r : 0 .. REQUESTS - 1) { if :: intent[r] -> store(r, unknown) :: else -> skip fi }
       r = 0; lease_open = false; fenced = false; observed_again = false; end_turn() }
  :: atomic { faults < FAULTS -> /* The input service dies and starts. */
       faults++; boot++; fence = 0; running = NOBODY; running_sent = 0; running_fence = 0;
#ifndef NO_RECOVERY
       held = false;
#endif
       for (r : 0 .. REQUESTS - 1) { accepted[r] = false }
       r = 0;
       assert(!held) }
  :: atomic { faults < FAULTS && at == dispatched -> /* The coordinator stops waiting for it. */
       faults++; given_up[turn] = true; observed_again = false;
       outcome = unknown; fenced = false; at = concluded }
  od
}

init {
  atomic { run Request(0); run Request(1); run Delivery(0); run Delivery(1) }
}
