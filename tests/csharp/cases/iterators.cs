// Guards iterators: they stay lazy, the consumer's calls are not theirs, and they end once, whether
// they finish, break, throw or are dropped.
using System.Collections;

static class Program
{
    static int Made(int n) => n;
    static void Used(object? n) => Console.WriteLine("used " + n);
    static IEnumerable<int> Endless(int from) { while (true) yield return Made(from++); }
    static IEnumerable<string?> Words(string text)
    {
        yield return int.TryParse(text, out int parsed) ? "number" : null;
        if (parsed == 0) yield break;else yield return "again";
        switch (parsed) { case 1: again: yield return "one"; if (parsed++ < 2) goto again; break; }
    }
    static IEnumerator Untyped() { yield return null; yield return 5; }
    static IEnumerable<int> Nothing { get { yield break; } }
    static IEnumerable<int> Faulty() { yield return 1; throw new FormatException("second item"); }
    static IEnumerable<int> Sore() { try { yield break; } finally { Fail(); } }
    static void Fail() => throw new IOException("on the way out");
    static IEnumerable<int[]> Reused() { var row = new int[1]; for (; row[0] < 3; row[0]++) yield return row; }
    static async IAsyncEnumerable<int> Ticks(bool fail)
    {
        for (int n = 70; n < 72; n++) { await Task.Yield(); yield return Made(n); }
        await Task.Delay(1);
        if (fail) throw new TimeoutException("no tick");
    }

    static async Task Main()
    {
        _ = Endless(900);
        foreach (int n in Endless(40).Take(2)) Used(n);
        Used(string.Join("|", Words("x").Concat(Words("1"))));
        for (var items = Untyped(); items.MoveNext();) Used(items.Current);
        Used(Nothing.Count() + Reused().Count());
        try { foreach (int n in Faulty()) Used(n); } catch (FormatException e) { Used(e.Message); }
        try { Used(Sore().Count()); } catch (IOException e) { Used(e.Message); }
        await foreach (int n in Ticks(false)) Used(n);
        try { await foreach (int n in Ticks(true)) Used(n); } catch (TimeoutException e) { Used(e.Message); }
    }
}
// expect {"fn": "Endless", "args": "40", "result": "[40, 41]", "parent": "Main"}
// expect {"fn": "Endless", "count": 1}
// expect {"fn": "Made", "parent": "Endless", "count": 2}
// expect {"fn": "Made", "parent": "Ticks", "count": 4}
// expect {"fn": "Used", "parent": "Main", "count": 14}
// expect {"fn": "Words", "result": "[null]"}
// expect {"fn": "Untyped", "result": "[null, 5]"}
// expect {"fn": "get_Nothing", "result": "[]"}
// expect {"fn": "Reused", "result": "[[0], [1], [2]]"}
// expect {"fn": "Faulty", "raised": "FormatException: second item"}
// expect {"fn": "Sore", "raised": "on the way out"}
// expect {"fn": "Ticks", "result": "[70, 71]", "count": 1}
// expect {"fn": "Ticks", "raised": "no tick", "count": 1}
