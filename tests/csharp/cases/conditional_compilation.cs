// Guards `#if` wherever it cuts: the branch that is built need not be the first.
static class Program
#if OLD
    : Nothing
#endif
{
#if OLD
    static int Pick() => 1;
#else
    static int Pick() => 2;
#endif

    static int Branches(int n)
    {
#if OLD
        return 10;
#elif NET
        if (n > 0) return 20 + n;
#if NEVER
        n++;
#endif
        return 0;
#else
        return 30;
#endif
    }

#if OLD
    public
#else
    internal
#endif
    static int Modifiers() { return 40; }

    static int Operand() =>
#if OLD
        50
#else
        60
#endif
        ;

    static int Split()
    {
#if OLD
        return 1 +
#else
        return 70 +
#endif
            1;
    }

#if OLD
    static int Header(int n)
#else
    static long Header(long m)
#endif
    { return 80; }

    static int Bodies()
#if OLD
    { return 1; }
#else
    => 90;
#endif

    static T Marked<
#if NET
        [System.Diagnostics.CodeAnalysis.DynamicallyAccessedMembers(0)]
#endif
        T>(
#if NET
        [System.Diagnostics.CodeAnalysis.DisallowNull]
#endif
        T item) => item;

#if false
    Prose, which isn't C#. {
#endif
    #region Last
    static void Main() => Console.WriteLine($"{Pick()} {Branches(1)} {Modifiers()} {Operand()} {Split()} {Header(1)} {Bodies()} {Marked(5)}");
}
#endregion
// expect {"fn": "Pick", "result": "2", "count": 1}
// expect {"fn": "Branches", "result": "21"}
// expect {"fn": "Modifiers", "result": "40"}
// expect {"fn": "Operand", "result": "60"}
// expect {"fn": "Split", "result": "<not captured>"}
// expect {"fn": "Header", "count": 0}
// expect {"fn": "Marked", "args": "5", "result": "5"}
// expect {"fn": "Main", "result": "void"}
