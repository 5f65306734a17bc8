// The recorder is a thread group, with no threads, because every module and class loader can find
// one by name, and unlike a system property it gets in no program's way.

/** Finds or creates the process's recorder. */
static ThreadGroup join() throws Exception {
  ThreadGroup root = Thread.currentThread().getThreadGroup();
  while (root.getParent() != null) root = root.getParent();
  synchronized (GROUP) {
    ThreadGroup[] groups = new ThreadGroup[root.activeGroupCount() + 16];
    ThreadGroup found = null;
    for (int at = root.enumerate(groups, false) - 1; at >= 0; at--) {
      if (GROUP.equals(groups[at].getName())) found = groups[at];
    }
    return found != null ? found : create(root);
  }
}
