// Guards the names that wrapping adds and relies on: the program has its own $r, $o, Throwable,
// Object, Thread and List, a variable called java, and a name spelled with a Unicode escape.
// Some classes have the @SuppressWarnings that wrapping would add.
// flags: -Xlint:all -Werror
public class Main {
    static int $r = 40, $$o = 2;

    static int sum(int $x, int java) { return $r + $$o + $x + java; }
    static int caf\u00e9(int gr\u00f6\u00dfe) { return gr\u00f6\u00dfe; }

    public static void main(String[] args) {
        System.out.println(sum(100, 1000) + " " + caf\u00e9(5) + " " + new Throwable().size());
    }
}

@SuppressWarnings("unused") class Throwable { int size() { return 3; } }
@SuppressWarnings(value = {}) class Object { Object() {} }
/** @deprecated */ @Deprecated @java.lang.SuppressWarnings({"a", "b"}) class Thread { void f() {} }
class List {}
// expect {"fn": "sum", "args": "100, 1000", "result": "1142"}
// expect {"fn": "café", "args": "5", "result": "5"}
// expect {"fn": "size", "result": "3", "parent": "main"}
