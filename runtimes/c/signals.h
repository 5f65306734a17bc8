/* Says where a process was when it crashed or ran out of time, and lets a watch survive a fault.
 * Only a signal that the program has left at its default is taken. */

#ifdef __APPLE__
enum {
  OURO_SIGBUS = 10,
  OURO_SIGURG = 16,
  OURO_FLAGS_AT = 12,
  OURO_HANDLING = 0x13,
  OURO_NO_STACK = 4
};
#else
enum {
  OURO_SIGBUS = 7,
  OURO_SIGURG = 23,
  OURO_FLAGS_AT = sizeof(void *) + 128,
  OURO_HANDLING = 0x58000000,
  OURO_NO_STACK = 2
};
#endif
/* SIGSEGV, SIGBUS and SIGFPE, which a watch may cause; SIGILL, SIGABRT; and the tool's warning. */
static const int ouro_signals[] = {11, OURO_SIGBUS, 8, 4, 6, OURO_SIGURG};

int ouro_sigaction(int, const ouro_signal_action *, ouro_signal_action *) OURO_SYMBOL("sigaction");
int ouro_sigaltstack(const ouro_signal_stack *, ouro_signal_stack *) OURO_SYMBOL("sigaltstack");
int ouro_raise(int) OURO_SYMBOL("raise");
int ouro_sleep(const ouro_time *, ouro_time *) OURO_SYMBOL("nanosleep");
#ifdef __ELF__
void ouro_on_death(void (*)(void)) OURO_SYMBOL("__sanitizer_set_death_callback")
    __attribute__((__weak__));
#endif

/* OURO_HANDLING: SA_ONSTACK, SA_RESTART and SA_NODEFER. */
static OURO_APART void ouro_handle(int number, void (*handler)(int), ouro_signal_action *before) {
  ouro_signal_action action;
  int flags = handler ? OURO_HANDLING : 0;
  __builtin_memset(&action, 0, sizeof action);
  __builtin_memcpy((char *)&action + OURO_FLAGS_AT, &flags, sizeof flags);
  action.handler = handler;
  ouro_sigaction(number, &action, before);
}

static OURO_APART void ouro_last_words(void) {
  char record[96], *at;
  ouro_link *link = &ouro_thread.ring[ouro_thread.depth % OURO_RING];
  const ouro_call *call;
  ouro_text probe;
  int frames;
  if (OURO_LOAD(ouro_process.stopped)) return;
  ouro_forget_pages(&probe);
  ouro_write_ran(1);
  /* A stack that has overflowed is too deep to be written out. */
  if (link->depth < 1000) ouro_reveal(link);
  for (frames = 0; frames < OURO_STACK_FRAMES && (call = ouro_call_at(link, &probe)) != 0;
       frames++, link = &link->call->parent) {
    if (call->state != OURO_WRITTEN || !call->ouro_line || call->tag != ouro_process.tag) continue;
    if (call->ouro_stepper) ouro_write_held(call);
    at = ouro_id(OURO_COPY(record, "{\"p\":\"at\",\"id\":\""), call->tag, call->serial);
    ouro_write(record, OURO_COPY(ouro_number(OURO_COPY(at, "\",\"l\":"), call->ouro_line), "}\n"));
  }
}

OURO_SHARED void ouro_on_signal(int number);
void ouro_on_signal(int number) {
  ouro_time until_killed = {1, 0};
  int error = *ouro_errno();
  if (ouro_thread.watching && number != OURO_SIGURG) {
    ouro_thread.watching->fault = number;
    ouro_thread.watching->jump(ouro_thread.watching->jump_to);
  }
  ouro_handle(number, 0, 0);
  ouro_last_words();
  /* Returning at once would wake a program that sleeps, and let it go on. */
  if (number == OURO_SIGURG) ouro_sleep(&until_killed, 0);
  else ouro_raise(number);
  *ouro_errno() = error;
}

/* Puts `handler` in wherever `old` is. */
static OURO_APART void ouro_replace_handlers(void (*old)(int), void (*handler)(int)) {
  ouro_signal_action now;
  unsigned at;
  for (at = 0; at < sizeof ouro_signals / sizeof *ouro_signals; at++)
    if (ouro_sigaction(ouro_signals[at], 0, &now) == 0 && now.handler == old)
      ouro_handle(ouro_signals[at], handler, 0);
}

static void ouro_begin_run(ouro_u64 test_calls) {
  const char *focus = ouro_variable("OUROBOROS_C_FOCUS");
  ouro_signal_stack stack = {0, 0, 0};
  if (ouro_process.stopped) return;
  ouro_run.test_calls = test_calls;
  ouro_run.focus = ouro_read_lines(focus ? focus : ouro_variable(OURO_FOCUS_VARIABLE));
  ouro_join_ctest();
  ouro_replace_handlers(0, ouro_on_signal);
#ifdef __ELF__
  if (ouro_on_death) ouro_on_death(ouro_last_words);
#endif
  if (ouro_sigaltstack(0, &stack) != 0 || !(stack.flags & OURO_NO_STACK)) return;
  stack.flags = 0;
  if ((stack.base = ouro_allocate(stack.size = 1 << 20)) != 0) ouro_sigaltstack(&stack, 0);
}

/* The library that holds the handler may be about to be unloaded. */
static void ouro_end_run(void) {
  ouro_write_ran(1);
  ouro_replace_handlers(ouro_on_signal, 0);
}

int ouro_begin_watch(ouro_call *call, void (*jump)(void **), void **place) {
  int at;
  if (!call->notes) return 0;
  for (at = 0; at < 3; at++)
    ouro_handle(ouro_signals[at], ouro_on_signal, &call->notes->handlers[at]);
  call->notes->jump = jump;
  call->notes->jump_to = place;
  call->notes->error = *ouro_errno();
  ouro_thread.watching = call->notes;
  return ouro_thread.muted = 1;
}

/* A null `value` says that the expression faulted. */
void ouro_end_watch(ouro_call *call, const char *expression, const ouro_value *value) {
  ouro_notes *notes = call->notes;
  ouro_value fault = OURO_VALUE(ouro_show_type, 0, "raised SIGSEGV: bad memory access");
  char *at = notes->watched_end, *end = notes->watched + sizeof notes->watched;
  ouro_text text;
  int next;
  ouro_thread.watching = 0;
  for (next = 0; next < 3; next++) ouro_sigaction(ouro_signals[next], &notes->handlers[next], 0);
  if (!value && notes->fault == 8) fault.type = "raised SIGFPE: arithmetic error";
  if (at + ouro_length(expression) + 48 < end) {
    OURO_HUSH();
    ouro_begin_text(&text, at, end);
    at = ouro_key(at, notes->watched, ",\"w\":{", expression, ouro_length(expression));
    notes->watched_end = ouro_quoted(&text, at, end,
                                     ouro_is_secret_name(expression) ? 0
                                     : value                         ? value
                                                                     : &fault,
                                     OURO_DEPTH);
    OURO_UNHUSH();
  }
  ouro_thread.muted = 0;
  *ouro_errno() = notes->error;
}

void ouro_entry_watched(ouro_call *call) {
  int error = *ouro_errno();
  if (!call->notes) return;
  ouro_write_entry(call, 0);
  call->start = ouro_now(OURO_STEADY);
  *ouro_errno() = error;
}
