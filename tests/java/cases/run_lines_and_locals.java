// Guards reachability, definite assignment and scope under line probes, and what the probes record.
// flags: -Xlint:all -Werror
import java.util.*;

public class Main {
    final int fixed;
    int total;

    Main(boolean big) {
        int seed = 2;
        if (big) fixed = seed * 50; else this.fixed = seed;
    }

    int sum(int rounds) {
        for (int i = 0; i < rounds; i++) if (i == 900) total -= 1; else total += 2;
        return total;
    }

    static String flow(Object any, Iterator<String> words) {
        int late, never;
        final int once;
        String word, apiKey = "k-123";
        boolean both = any == null && (never = 1) > 0 && never > 0;
        if (!(any instanceof Integer n)) return "other";
        once = n;
        outer:
        while ((word = words.hasNext() ? words.next() : null) != null) for (;;) continue outer;
        switch (once) {
            case 0:
            case 1: int shared = 1; late = shared; break;
            default: shared = 2; late = shared;
        }
        switch (late) { case 1 -> late++; case 2 -> { late--; } default -> throw new Error(); }
        do late++; while (late < 3);
        for (int i = 0; i < 2; i++);
        Runnable captures = () -> { System.out.println(once); };
        captures.run();
        return switch (late) {
            case 3 -> switch (once) { case 1 -> "one"; default -> "many"; };
            case 4 -> { String four = "four"; yield four; }
            default -> throw new IllegalStateException(word + both + apiKey);
        };
    }

    static int past(int[] cells) {
        int sum = 0;
        String secret = "hush";
        try {
            for (int at = 0; at <= cells.length; at++) sum += cells[at];
            return sum + secret.length();
        } finally {
            System.out.println("left");
        }
    }

    static int above() { int mine = 1; return past(new int[] {4, 5}) + mine; }

    public static void main(String[] args) {
        System.out.println(new Main(true).sum(100000) + flow(1, List.of("w").iterator()));
        try { above(); } catch (ArrayIndexOutOfBoundsException e) { System.out.println(e); }
        System.exit(3);
    }
}
// expect-run {"fn": "sum", "has": {"steps": ["\"l\":15,\"c\":true", "\"i\":\"900\"", "\"i\":\"99999\"", "\"total\":\"199997\"", "\"16\":1}"], "xl": "16", "cs": "1"}}
// expect-run {"fn": "flow", "result": "one", "has": {"steps": ["\"apiKey\":\"<masked>\"", "\"word\":\"\\\"w\\\"\"", "\"late\":\"3\"", "\"l\":39"]}}
// expect-run {"fn": "past", "raised": "Index 2", "has": {"xl": "49", "lv": ["\"at\":\"2\"", "\"sum\":\"9\"", "\"secret\":\"<masked>\""]}}
// expect-run {"fn": "above", "raised": "Index 2", "has": {"lv": null}}
