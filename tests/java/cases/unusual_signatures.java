// Guards signatures that are seldom written: brackets after the parameters, a result type over
// several lines, receivers, annotated varargs, arrays that must not spread, qualified super calls.
// flags: -Xlint:all -Werror
import java.lang.annotation.*;
import java.util.*;

public class Main {
    @Target(ElementType.TYPE_USE) @interface Tag { String value() default ""; }

    class Inner { Inner(Main Main.this, int n) {} }
    static class Heir extends Inner { Heir(Main outer) { outer.super(61); } }
    static class Pair {
        <T> Pair(T one, T other) {}
        Pair() { <String>this("left", "right"); }
    }

    static int row(int cells[])[] { return(cells); }
    static Map<@Tag("a // b") String, // keys
        /* values */ List<int @Tag []>> table() { return new TreeMap<>(); }
    int own(@Tag Main this, int n) { return/* tight */-n; }
    static int count(String @Tag ... words) { return words == null ? -1 : words.length; }
    static int spread(Object[] things) { return things.length; }
    @SafeVarargs static <T> int safe(List<T>... lists) { return lists.length; }
    static int commented(Object o) {
        // in the base case
        String.valueOf(o).trim().length();
        return '"' + "/*".length(); // */
    }

    public static void main(String[] args) {
        new Heir(new Main());
        new Pair();
        System.out.println(row(new int[] {8})[0] + " " + table() + " " + new Main().own(4));
        System.out.println(count((String[]) null) + " " + count("p", "q") + " " + spread(new Object[0]));
        System.out.println(safe(List.of(1)) + " " + commented(0));
    }
}
// expect {"fn": "Inner", "args": "61", "count": 1}
// expect {"fn": "Heir", "count": 1}
// expect {"fn": "Pair", "count": 2}
// expect {"fn": "row", "args": "[8]", "result": "[8]"}
// expect {"fn": "table", "result": "{}"}
// expect {"fn": "own", "args": "4", "result": "-4"}
// expect {"fn": "count", "args": "null", "result": "-1"}
// expect {"fn": "count", "args": "[\"p\", \"q\"]", "result": "2"}
// expect {"fn": "spread", "args": "[]"}
// expect {"fn": "safe", "args": "[[1]]"}
// expect {"fn": "commented", "result": "36"}
