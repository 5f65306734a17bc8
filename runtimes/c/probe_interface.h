/* What the probes of `run` and the recorder share. */

/* A value's `shape` is its kind, these flags, the pointers peeled from its type, its size and, for
 * an array, the number of items. Its `bits` are its address, unless it is OURO_HELD. */
enum {
  OURO_OPAQUE, OURO_SIGNED, OURO_UNSIGNED, OURO_BOOL, OURO_CHAR, OURO_REAL, OURO_STRING,
  OURO_BUFFER, OURO_POINTER, OURO_ARRAY, OURO_RECORD, OURO_LIBRARY, OURO_AS_SPELLED
};
enum {
  OURO_HELD = 16,       /* `bits` are the value itself */
  OURO_DESCRIBED = 32,  /* `type` is an ouro_describer, where in C it is the type's spelling */
  OURO_CHANGEABLE = 64, /* the call may change it */
  OURO_ALIASED = 128,   /* the caller has it too */
  OURO_RECEIVER = 256,
  OURO_OUTPUT = 512,    /* what it points to is not yet set */
  OURO_FREED = 1024,    /* the call may free it */
  OURO_CONTENDED = 2048, /* another thread may be changing it */
  OURO_DOUBTFUL = 4096  /* it may be dead or not yet built */
};
enum { OURO_PEELED_BIT = 13, OURO_SIZE_BIT = 16, OURO_COUNT_BIT = 40 };

/* Gets each field of a record, or each enumerator. A base class has no name, and an empty one
 * stands for the fields that are not known. */
typedef struct ouro_visitor {
  void (*visit)(struct ouro_visitor *, const char *name, const ouro_value *field);
} ouro_visitor;
typedef void ouro_lister(ouro_visitor *, ouro_address object);

/* C's structs, enums and typedefs are found by name, among those that the linker gathered. */
typedef struct ouro_member {
  const char *name, *type;
  ouro_u64 place, shape;          /* `place` is an offset, or an enumerator's value */
  ouro_u64 (*read)(ouro_address); /* for a bit-field */
} ouro_member;
typedef struct ouro_layout {
  const char *name, *alias;
  const ouro_member *members;
  const struct ouro_unit *unit;
  ouro_u64 shape;
} ouro_layout;
typedef struct ouro_unit { const ouro_layout *first, *end; } ouro_unit;

/* A type, as either language tells of it. */
typedef struct ouro_type {
  int kind, is_constant; /* of a pointer: its target is */
  int is_cpp, is_polymorphic, is_owner;
  ouro_size size, align, count, name_size;
  const char *name;
  ouro_value item; /* of a pointer or an array */
  const ouro_layout *layout;
  ouro_lister *list;
  void (*put)(ouro_text *, ouro_address); /* of a library type */
} ouro_type;
typedef void ouro_describer(ouro_type *);

enum { OURO_TREE_NODES = 1, OURO_LINKED_NODES };

OURO_API ouro_renderer ouro_show_object;
OURO_API void ouro_visit(ouro_visitor *visitor, const char *name, ouro_describer *type,
                         ouro_u64 bits, int flags);
OURO_API int ouro_step_node(ouro_text *text, void *iterator, int nodes, int moves);
OURO_API void ouro_keep_object(ouro_call *call, const ouro_value *result);
OURO_API void ouro_keep_spelled(ouro_call *call, ouro_address at, const char *type, ouro_u64 shape,
                                const ouro_unit *unit);
OURO_API void ouro_step(ouro_call *call, unsigned line, unsigned flag);
OURO_API void ouro_branch(ouro_call *call, int taken, unsigned flag);
OURO_API void ouro_local(ouro_call *call, const char *name, const ouro_value *value);
OURO_API int ouro_begin_watch(ouro_call *call, void (*jump)(void **), void **place);
OURO_API void ouro_end_watch(ouro_call *call, const char *expression, const ouro_value *value);
OURO_API void ouro_entry_watched(ouro_call *call);
OURO_API void ouro_name_file(const char *compiled_as, const char *label);
OURO_API void ouro_begin_test(const char *name, const char *file, long line);
OURO_API void ouro_fail_test(const char *message, const char *file, long line);
OURO_API void ouro_end_test(const char *outcome);

/* The assembly is the same for every project, so the path of the settings is defined beside it. */
#if defined(OURO_SETTINGS_PATH) || defined(__ELF__)
extern const char ouro_settings_path[] __attribute__((__weak__));
#else
#define ouro_settings_path 0
#endif
#ifdef OURO_SETTINGS_PATH
__attribute__((__used__)) const char ouro_settings_path[] = OURO_SETTINGS_PATH;
#endif
