// Guards line probes against definite assignment, unreachable code, and locals that are ref structs.
using System.Text.Json;

ref struct Token { public int Kind => 1; }
class Grid
{
    readonly int[] cells = { 1, 2 };
    public Span<int> this[int row] => cells;
    public ReadOnlySpan<char> Title => " t ";
    public Token Next() => default;
}

static class Program
{
    const bool Checked = true;
    delegate Span<int> Source();

    static int Best(int[] offers)
    {
        var best = Math.Min(0, offers.Length);
        foreach (var offer in offers)
            if (offer > best) best = offer;
        string password = "hunter2";
        return best + password.Length;
    }

    static long Spin(int rounds)
    {
        long total = 0;
        for (int i = 0; i < rounds; i++) total += i;
        return total;
    }

    static int Pick(int[] cells)
    {
        int at = cells.Length;
        try { return cells[at]; }
        finally
        {
            Console.WriteLine("left");
        }
    }

    static int Awkward(int n, Grid grid, Source source)
    {
        int late;
        if (Checked) n++;
        if (!Checked) throw new("never");
        if (n > 0 && int.TryParse("4", out late)) n += late;
        late = 2;
        var row = grid[0];
        var title = grid.Title.Trim();
        var token = grid.Next();
        var given = source();
        var reader = new Utf8JsonReader("1"u8);
        var copy = n > 0 ? reader : default;
        var bytes = "a"u8;
        Span<int> pair = stackalloc[] { 7, 8 };
        ref int first = ref pair[0];
        dynamic loose = 1;
        var looser = loose + 1;
        foreach (var line in "a\nb".AsSpan().EnumerateLines()) n += line.Length;
        switch (n) { case 0: int only = 1; n += only; break; case 1: case 2: only = 2; n += only; break; }
        n += Later() + row[0] + title.Length + token.Kind + given.Length + copy.CurrentDepth + bytes[0] + first + (int)looser;
        int Later() => late;
        while (true) { if (++n > 3) return n; }
        throw new InvalidOperationException();
    }

    static int Jump(int n)
    {
        if (n > 0) goto end;
        int skipped = 1;
        n += skipped;
    end:
        skipped = 2;
        return n + skipped;
    }

    static void Main()
    {
        Console.WriteLine($"{Best(new[] { 20, 5 })} {Spin(5000)} {Awkward(1, new(), () => new int[1])} {Jump(1)}");
        try { Pick(new[] { 1, 2 }); } catch (IndexOutOfRangeException) { }
    }
}
// expect-run {"fn": "Best", "has": {"steps": ["\"l\":21,\"v\":{\"best\":\"0\"}", "\"offer\":\"5\"", "\"c\":true", "\"c\":false", "\"password\":\"<masked>\""], "xl": "24"}}
// expect-run {"fn": "Spin", "has": {"steps": ["\"total\":\"12497500\"", "\"30\":10001"]}}
// expect-run {"fn": "Pick", "raised": "IndexOutOfRange", "has": {"lv": "{\"at\":\"2\"}", "xl": "37"}}
// expect-run {"fn": "Awkward", "has": {"steps": ["\"late\":\"2\"", "\"pair\":\"[7, 8]\"", "\"loose\":\"1\""]}}
// expect-run {"fn": "Later", "has": {"cl": "64", "cs": ""}}
// expect-run {"fn": "Main", "has": {"lv": null}}
