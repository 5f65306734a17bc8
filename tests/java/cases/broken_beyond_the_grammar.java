// Guards against trusting the grammar, which accepts an expression that is no statement.
public class Main {
    public static void main(String[] args) {
        args.length + 1;
    }
}
// expect {"rejected": true}
