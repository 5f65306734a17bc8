// Guards against reaching the program's code through the JDK's: a view of its list, a part of a
// set with its comparator, a lock that another thread holds, a message that calls wrapped code.
// An argument that the body lets go must still be collected.
import java.lang.ref.WeakReference;
import java.util.*;

public class Main {
    static int touched;

    static class Lazy extends AbstractList<String> {
        @Override public String get(int at) { touched++; return "made"; }
        @Override public int size() { touched++; return 1; }
    }

    static class Wordy extends RuntimeException {
        @Override public String getMessage() { return phrase(); }
    }

    static class Mute extends RuntimeException {
        @Override public String getMessage() { throw new IllegalStateException(); }
    }

    static String phrase() { return "well put"; }
    static void take(Object value) {}
    static void raise(RuntimeException problem) { throw problem; }
    static boolean collected(Object held) {
        WeakReference<Object> weak = new WeakReference<>(held);
        held = null;
        System.gc();
        return weak.get() == null;
    }

    public static void main(String[] args) throws InterruptedException {
        TreeSet<Integer> sorted = new TreeSet<>((a, b) -> { touched++; return a - b; });
        sorted.addAll(List.of(1, 2, 3));
        Set<Integer> part = sorted.subSet(1, 3);
        touched = 0;
        take(part);
        take(Collections.unmodifiableList(new Lazy()));
        Vector<Integer> locked = new Vector<>(List.of(5));
        synchronized (locked) {
            Thread other = new Thread(() -> take(locked));
            other.start();
            other.join();
        }
        try { raise(new Wordy()); } catch (Wordy e) { System.out.println("wordy"); }
        try { raise(new Mute()); } catch (Mute e) { System.out.println("mute"); }
        System.out.println(touched + " " + collected(new int[1]));
    }
}
// expect {"fn": "take", "count": 3}
// expect {"fn": "raise", "raised": "Wordy: well put"}
// expect {"fn": "raise", "raised": "Mute: <not captured>"}
// expect {"fn": "phrase", "count": 0}
// expect {"fn": "collected", "result": "true"}
