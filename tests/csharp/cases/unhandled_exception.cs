// Guards a crash: the calls that an unhandled exception leaves are raises, not calls in flight. Work
// handed to another thread keeps its caller.
static class Program
{
    static int Leaf(int n) => n;
    static int Fan() => Task.Run(async () => { await Task.Yield(); return Leaf(1); }).Result;
    static void Deep() => throw new InvalidOperationException("nobody catches this");

    static void Main()
    {
        Console.WriteLine(Fan());
        try { Deep(); } finally { Console.WriteLine("finally"); }
    }
}
// expect {"fn": "Leaf", "parent": "Fan"}
// expect {"fn": "Deep", "raised": "nobody catches this", "count": 1}
// expect {"fn": "Main", "raised": "nobody catches this", "count": 1}
