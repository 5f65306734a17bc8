/* The process's settings, and calls as they begin and end. */

#ifndef OURO_PROBES
#define ouro_variable(name) ouro_getenv(name)
#define ouro_is_within_limit(call, depth) \
  ouro_take_turn(&(call)->function->written, ouro_process.max_calls)
#endif

static OURO_APART void ouro_each_function(void (*visit)(ouro_function *)) {
  ouro_function *function;
  for (function = OURO_LOAD(ouro_process.newest); function; function = function->older)
    visit(function);
}

static OURO_APART ouro_function *ouro_new_function(const char *site) {
  const char *name = ouro_field(site, 1);
  ouro_function *function = (ouro_function *)ouro_allocate(sizeof *function + ouro_length(name));
  if (!function) return 0;
  __builtin_memcpy(&function->ref, site, 8);
  function->secrets = ouro_secret_parameters(ouro_field(site, 4));
  ouro_copy((char *)(function + 1), name, function->name_size = ouro_length(name));
#ifdef OURO_PROBES
  if (!ouro_prepare_probes(function, site)) return 0;
#endif
  return function;
}

static ouro_function *ouro_function_of(const char *site) {
  ouro_function **bucket, *first, *function;
  ouro_u64 ref;
  __builtin_memcpy(&ref, site, 8);
  bucket = &ouro_process.buckets[(ref * 2654435761u >> 40) % OURO_BUCKETS];
  do {
    first = OURO_LOAD(*bucket);
    for (function = first; function; function = function->next) {
#ifdef OURO_PROBES
      /* An object file that the build did not renew may have other probes in the same function. */
      if (function->probes != ouro_probes_of(site)) continue;
#endif
      if (function->ref == ref) return function;
    }
    if (!(function = ouro_new_function(site))) return OURO_STORE(ouro_process.starved, 1), function;
    function->next = first;
  } while (!OURO_SWAP(*bucket, first, function));
  do function->older = OURO_LOAD(ouro_process.newest);
  while (!OURO_SWAP(ouro_process.newest, function->older, function));
  return function;
}

static OURO_APART void ouro_take_tag(void) {
  ouro_u64 seed = ouro_now(0) ^ (ouro_u64)(ouro_address)__builtin_frame_address(0) << 16;
  int at;
  ouro_process.pid = (unsigned)ouro_sys_pid();
  seed = seed % 2821109907443 + (ouro_u64)ouro_process.pid * 1743541808669;
  for (at = 0; at < 8; at++, seed /= 36)
    ((char *)&ouro_process.tag)[at] = "0123456789abcdefghijklmnopqrstuvwxyz"[seed % 36];
}

/* The child cannot write its parent's entries, and will name them as callers. */
static void ouro_before_fork(void) {
  int error = *ouro_errno();
  if (!OURO_LOAD(ouro_process.stopped))
    ouro_reveal(&ouro_thread.ring[ouro_thread.depth % OURO_RING]);
  *ouro_errno() = error;
}

static void ouro_forget(ouro_function *function) {
  function->written = function->counted = 0;
#ifdef OURO_PROBES
  ouro_forget_run(function);
#endif
  function->announced = function->ended = 0;
}

static void ouro_in_child(void) {
  int file = ouro_process.descriptor - 1;
  ouro_take_tag();
  ouro_each_function(ouro_forget);
  if (file >= 0) ouro_check_size(file);
}

static OURO_APART ouro_u64 ouro_setting(const char *name, ouro_u64 usual) {
  const char *at = ouro_variable(name);
  ouro_u64 number = 0;
  if (!at || !*at) return usual;
  for (; *at >= '0' && *at <= '9'; at++)
    if (!(number >> 60)) number = number * 10 + (ouro_u64)(*at - '0');
  return *at ? usual : number;
}

static void ouro_read_settings(void) {
  const char *path = ouro_variable(OURO_TRACE_VARIABLE),
             *words = ouro_variable(OURO_SECRETS_VARIABLE);
  char *at = ouro_process.path, *secrets = ouro_process.secrets;
  ouro_limit limit = {0, 0};
  if (!path || !*path) path = OURO_TRACE_NAME;
  if (*path != '/' && ouro_sys_folder(at, sizeof ouro_process.path - 1) >= 0)
    at = OURO_COPY(at + ouro_length(at), "/");
  if (ouro_length(path) < sizeof ouro_process.path - (ouro_size)(at - ouro_process.path))
    ouro_copy(at, path, ouro_length(path) + 1);
  if (!words || !*words) words = OURO_SECRET_WORDS;
  ouro_fold(secrets, sizeof ouro_process.secrets, words, ouro_length(words));
  if (secrets[0] == 'o' && secrets[1] == 'f' && secrets[2] == 'f' && !secrets[3]) secrets[0] = 0;
  ouro_process.max_calls = ouro_setting(OURO_MAX_CALLS_VARIABLE, 0);
  ouro_process.max_bytes = ouro_setting(OURO_MAX_BYTES_VARIABLE, OURO_TRACE_BYTES);
  ouro_process.value_limit = ouro_setting(OURO_VALUE_LIMIT_VARIABLE, OURO_VALUE_CHARACTERS);
  if (ouro_process.value_limit - 1 >= OURO_LARGEST_VALUE_CHARACTERS)
    ouro_process.value_limit = OURO_LARGEST_VALUE_CHARACTERS;
  if (ouro_sys_limit(OURO_FILE_LIMIT, &limit) == 0 && limit.current < (unsigned long)-1 / 2)
    ouro_process.system_max_bytes = limit.current ? limit.current : 1;
}

/* Runs before the program's own constructors, or at the first call if that is earlier. */
static OURO_APART __attribute__((__constructor__(101))) void ouro_start(void) {
  int error = *ouro_errno();
  long arena;
  if (!OURO_SWAP(ouro_process.claimed, 0, 1)) return;
#ifdef OURO_PROBES
  ouro_find_settings();
#endif
  ouro_read_settings();
  ouro_take_tag();
  ouro_find_constants();
  arena = ouro_sys_map(OURO_ARENA_BYTES);
  if (arena % OURO_PAGE == 0) {
    ouro_process.buckets = (ouro_function **)arena;
    ouro_process.arena_used = OURO_BUCKETS * sizeof *ouro_process.buckets;
    ouro_atfork(ouro_before_fork, 0, ouro_in_child);
#ifdef OURO_PROBES
    ouro_begin_run(ouro_setting(OURO_TEST_CALLS_VARIABLE, 0));
#endif
    OURO_STORE(ouro_process.ready, 1);
  } else {
    OURO_STORE(ouro_process.starved, 1);
  }
  *ouro_errno() = error;
}

static void ouro_end_count(ouro_function *function) {
  ouro_u64 count = OURO_LOAD(function->counted);
  if (count && OURO_SWAP(function->ended, 0, 1)) ouro_write_count(function, count, 1);
}

static __attribute__((__destructor__(101))) void ouro_end(void) {
  if (!OURO_LOAD(ouro_process.ready)) return;
#ifdef OURO_PROBES
  ouro_end_run();
#endif
  if (!OURO_LOAD(ouro_process.stopped)) ouro_each_function(ouro_end_count);
}

/* Whether a longjmp has left the call at `link`. Inlined functions share a frame and a return
 * address with their caller, but not the place of their `ouro_call`. */
static int ouro_is_left(const ouro_link *link, const ouro_link *entered) {
  return link->frame == entered->frame
             ? link->resume != entered->resume || link->call == entered->call
             : link->frame < entered->frame;
}

/* The innermost call that is still under way; a serial of 0 if none is known. */
static void ouro_find_parent(ouro_link *parent, const ouro_link *entered) {
  unsigned depth = ouro_thread.depth;
  ouro_signal_stack stack = {0, 0, 0};
  *parent = ouro_thread.ring[depth % OURO_RING];
  if (!depth || !ouro_is_left(parent, entered)) return;
  /* Addresses on the stack of a signal handler tell nothing about those on the thread's. */
  if (ouro_sys_signal_stack(&stack) == 0 && stack.flags & 1 &&
      parent->frame - (ouro_address)stack.base >= stack.size)
    return;
  do *parent = ouro_thread.ring[--depth % OURO_RING];
  while (depth && parent->depth == depth && ouro_is_left(parent, entered));
  if (!depth || parent->depth != depth) parent->serial = parent->depth = 0;
}

/* A signal handler may enter and leave calls between any two of these steps. */
static void ouro_make_current(const ouro_link *link) {
  ouro_thread.ring[link->depth % OURO_RING] = *link;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ouro_thread.depth = link->depth;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ouro_thread.ring[link->depth % OURO_RING] = *link;
}

/* Wrapped frames are larger, so deep recursion that fitted the main thread's stack needs more. */
static OURO_APART void ouro_grow_stack(void) {
  ouro_limit limit = {0, 0};
  if (!OURO_SWAP(ouro_process.stack_grown, 0, 1)) return;
  if (ouro_sys_limit(OURO_STACK_LIMIT, &limit) != 0 || limit.current >= 1 << 28) return;
  limit.current = limit.current * 12 < limit.most ? limit.current * 12 : limit.most;
  ouro_sys_set_limit(OURO_STACK_LIMIT, &limit);
}

static void ouro_count(ouro_call *call) {
  ouro_u64 count = OURO_ADD(call->function->counted, 1);
  call->state = OURO_COUNTED;
  if (count % OURO_COUNT_INTERVAL == 0 && count < OURO_THINNING * (count & (0 - count)))
    ouro_reveal(&call->parent);
  if (count == 1 || count % OURO_COUNT_INTERVAL == 0 ||
      (OURO_LOAD(call->function->ended) && OURO_SWAP(call->function->ended, 1, 0)))
    ouro_write_count(call->function, count, 0);
}

/* Stops or resumes recording on this thread, and gives what held before. */
int ouro_mute(int muted) {
  int before = ouro_thread.muted;
  ouro_thread.muted = muted;
  return before;
}

/* Begins a call. `result` is what it shows if no return statement gives a value. */
int ouro_enter(ouro_call *call, const char *site, const ouro_value *args,
               ouro_renderer *result, void *frame, void *resume) {
  int *error = ouro_errno(), saved = *error;
  ouro_link link;
  call->state = OURO_UNRECORDED;
  call->raised = 0;
  call->args = args;
  call->result.show = result;
#ifdef OURO_PROBES
  ouro_disarm_probes(call, site);
#endif
  if (!OURO_LOAD(ouro_process.ready)) ouro_start();
  if (OURO_LOAD(ouro_process.ready) && !ouro_thread.muted && ouro_is_recording() &&
      (call->function = ouro_function_of(site)) != 0) {
    if (!ouro_thread.number) ouro_thread.number = OURO_ADD(ouro_process.threads, 1);
    link.call = call;
    link.frame = link.stack_top = (ouro_address)frame;
    link.resume = (ouro_address)resume;
    link.tag = call->tag = ouro_process.tag;
    link.serial = call->serial = OURO_ADD(ouro_process.serial, 1);
    ouro_find_parent(&call->parent, &link);
    link.depth = call->parent.depth + 1;
    if (link.depth == 2048) ouro_grow_stack();
    if (call->parent.depth && call->parent.frame - link.frame < 65536)
      link.stack_top = call->parent.stack_top;
    if (!OURO_LOAD(call->function->announced)) ouro_write_function(call->function, site, call);
#ifdef OURO_PROBES
    ouro_arm_probes(call);
#endif
    if ((link.written = ouro_is_within_limit(call, link.depth)) != 0) {
      if (!call->parent.written) ouro_reveal(&call->parent);
#ifdef OURO_PROBES
      if (ouro_begin_notes(call))
#endif
        ouro_write_entry(call, 0);
    } else {
      ouro_count(call);
    }
    call->start = ouro_now(OURO_STEADY);
    ouro_make_current(&link);
  } else if (OURO_LOAD(ouro_process.starved) && !ouro_thread.muted && ouro_is_recording()) {
    ouro_write_gap(site);
  }
  *error = saved;
  return 0;
}

void ouro_keep(ouro_call *call, ouro_renderer *show, ouro_u64 bits, const char *type) {
  call->result.show = show;
  call->result.bits = bits;
  call->result.type = type;
}

void ouro_leave(ouro_call *call) {
  if (call->state == OURO_UNRECORDED) return;
  if ((call->state == OURO_WRITTEN || call->raised) && call->tag == ouro_process.tag) {
    ouro_u64 duration = ouro_now(OURO_STEADY) - call->start;
    int *error = ouro_errno(), saved = *error;
#ifdef OURO_PROBES
    if (call->ouro_stepper) ouro_end_steps(call);
    if (!ouro_is_sidelined())
#endif
    if (call->state == OURO_COUNTED && !OURO_LOAD(ouro_process.stopped)) {
      ouro_reveal(&call->parent);
      if (call->state == OURO_COUNTED) ouro_write_entry(call, 1);
    }
    if (call->state == OURO_WRITTEN) ouro_write_exit(call, duration);
    *error = saved;
  }
#ifdef OURO_PROBES
  ouro_end_notes(call);
#endif
  ouro_make_current(&call->parent);
  call->serial = 0;
}
