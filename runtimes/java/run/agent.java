/** Hooks JUnit. No other class may need this one, since a JVM can be without java.instrument. */
public static final class Agent implements ClassFileTransformer {
  static final Map<String, String> HOOKS = new HashMap<>();

  /** Until then the classes may be a build tool's, which can use a release of the project. */
  volatile boolean hasJunit;

  /** Takes the path of the settings, in Base64 because build tools split options at spaces. */
  public static void premain(String encodedPath, Instrumentation instrumentation) {
    if (!Host.SETTINGS.isEmpty()) return;
    String path = new String(Base64.getUrlDecoder().decode(encodedPath), StandardCharsets.UTF_8);
    try (InputStream file = new FileInputStream(path)) {
      Host.SETTINGS.load(file);
      Sources.load();
      Mocks.mayHaveStarted = false;
      instrumentation.addTransformer(new Agent());
      // Mockito would otherwise attach to its own JVM through /tmp, which confinement forbids.
      Class.forName("net.bytebuddy.agent.Installer")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, "", instrumentation);
    } catch (IOException | ReflectiveOperationException | LinkageError absent) {
      // The run is over, or there is no Byte Buddy.
    }
  }

  Agent() {
    HOOKS.put(
        "org/junit/runner/notification/RunNotifier", "fireTest(Started|Failure|AssumptionFailed|Ignored|Finished)");
    HOOKS.put("org/junit/platform/launcher/core/ExecutionListenerAdapter", "execution(Started|Skipped|Finished)");
    if (!Host.setting(FOCUS_ONLY_VARIABLE, "").equals("1")) return;
    HOOKS.put("org/junit/runners/ParentRunner", "getFilteredChildren");
    HOOKS.put("org/junit/jupiter/engine/descriptor/JupiterTestDescriptor", "shouldBeSkipped");
  }

  @Override
  public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name == null) return null;
    if (name.endsWith("/MockMethodDispatcher")) Mocks.mayHaveStarted = true;
    if (loader == null) return null;
    try {
      if (name.startsWith("org/junit/")) hasJunit = true;
      if (hasJunit && old == null && name.indexOf('$') < 0) Sources.checkWrapped(name.replace('/', '.'), bytes);
      if (!HOOKS.containsKey(name)) return null;
      // A loader that cannot see the hook gets JUnit as it is.
      Class.forName(Recording.class.getName(), false, loader);
      return new ClassFile(bytes).hooked(HOOKS.get(name));
    } catch (IOException | ReflectiveOperationException | RuntimeException unchanged) {
      return null;
    }
  }
}
