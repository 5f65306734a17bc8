// Guards what `run` records of objects, and lambdas whose types the added code must not disturb.
// flags: -Xlint:all -Werror
// watch: Tank.drain:litres * 2
// watch: Tank.drain:log.get(0)
// watch: Tank.level:level() + 1
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

@SuppressWarnings("overloads") public class Main {
    static final class Tank {
        final List<Integer> log = new ArrayList<>();
        int litres;
        String password = "hush";
        Tank(int litres) { this.litres = litres; }
        void drain(int some) { litres -= some; log.add(some); }
        int level() { return litres; }
        Tank itself() { return this; }
    }

    record Range(int low, int high) { Range { if (low > high) throw new IllegalArgumentException(); } }

    static final class Wide {
        int a, b, c, d, e, f, g, h, i, j, k, last;
        String essay = "e".repeat(900);
        Wide(int last) { this.last = last; }
    }

    static void fill(int[] cells, List<String> names) { cells[20] = 7; names.add("x"); }
    static void look(Wide wide) {}
    static void post(String path, Function<Integer, Integer> handler) { System.out.println(handler.apply(4)); }
    static String pick(ToIntFunction<String> f) { return "int"; }
    static String pick(Function<String, Object> f) { return "object"; }
    static <E extends Exception> void attempt(Risky<E> risky) throws E { risky.run(); }
    interface Risky<E extends Exception> { void run() throws E; }
    static final IntUnaryOperator FIELD = n -> n + 1;

    public static void main(String[] args) {
        Tank tank = new Tank(4100);
        tank.drain(77);
        System.out.println(tank.itself().level() + " " + new Range(1, 2));
        fill(new int[30], new ArrayList<>());
        look(new Wide(1));
        look(new Wide(2));
        post("/refund", n -> n * 10);
        Supplier<Byte> small = () -> 1 + 2;
        Supplier<Long> literal = () -> 5L;
        Function<Integer, Function<Integer, Integer>> curried = a -> b -> a + b;
        Function<Boolean, Integer> maybe = yes -> yes ? 1 : null;
        Consumer<String> shout = text -> System.out.println(text);
        Function<String, String> early = text -> { if (text.isEmpty()) return text; else return text.trim(); };
        shout.accept(small.get() + " " + literal.get() + curried.apply(1).apply(2) + maybe.apply(true));
        shout.accept(pick((String s) -> s.length() + 1) + early.apply("") + early.apply(" a ") + FIELD.applyAsInt(1));
        attempt(() -> { System.out.println("nothing checked"); });
        Stream.of("bb", "a").map(s -> s.toUpperCase()).sorted(Comparator.comparing(s -> s.length()))
            .forEach(s -> System.out.println(s));
    }
}
// expect-run {"fn": "Tank", "has": {"s": null, "ch": "Tank(log=[], litres=4100, password=<masked>)"}}
// expect-run {"fn": "drain", "has": {"s": "litres=4100", "o": "\"this\":", "cl": "40", "xl": "16", "cf": ["\"this.litres\":[\"4100\",\"4023\"]", "\"this.log\":[\"[]\",\"[77]\"]"]}}
// expect-run {"fn": "drain", "has": {"entryWatch": ["8200", "<raised IndexOutOfBoundsException: "], "w": ["8046", "77"]}}
// expect-run {"fn": "level", "count": 1, "has": {"w": "4024", "ch": null}}
// expect-run {"fn": "itself", "has": {"o": "\"this\":2", "ro": "2"}}
// expect-run {"fn": "Range", "has": {"ch": null}}
// expect-run {"fn": "fill", "args": "0, …(len 30)], []", "has": {"cf": "\"cells[20]\":[\"0\",\"7\"]", "ch": "\"names\":\"[\\\"x\\\"]\""}}
// expect-run {"fn": "look", "args": "Wide(last=2, a=0"}
// expect-run {"fn": "Main.main.post(\"/refund\") callback", "args": "4", "result": "40", "parent": "post"}
// expect-run {"fn": "small", "result": "<not captured>"}
// expect-run {"fn": "literal", "result": "5"}
// expect-run {"fn": "shout", "result": "void", "count": 2}
// expect-run {"fn": "early", "args": " a ", "result": "\"a\""}
// expect-run {"fn": "early", "result": "\"\""}
// expect-run {"fn": "Main.FIELD", "result": "2"}
// expect-run {"fn": "map callback", "args": "bb", "result": "BB"}
