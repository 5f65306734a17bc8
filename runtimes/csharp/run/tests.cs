/// <summary>What one test ran of one function.</summary>
internal sealed class Tally
{
    internal Test Test;
    /// <summary>Three a line: it ran, its condition was true, it was false.</summary>
    internal bool[] Flags;
    internal long Calls, Written;
}

/// <summary>One assembly's account of a test, or with id 0 of all that runs outside any.</summary>
internal sealed class Test
{
    internal const string Passed = "passed", Failed = "failed", Skipped = "skipped";
    const int NameLength = 600;
    // The three lists of so many lines fit in half a record.
    const int PieceLines = 80;

    static readonly ConcurrentDictionary<object, Test> Open = new ConcurrentDictionary<object, Test>();
    /// <summary>Null without a focus.</summary>
    static readonly string[] Focus = ReadFocus();
    internal static readonly Test Outside = new Test(Tuple.Create(0L, false, new CancellationTokenSource()));

    readonly ConcurrentDictionary<Function, Tally> tallies = new ConcurrentDictionary<Function, Tally>();
    readonly CancellationTokenSource ending;

    /// <summary>Its id, whether it is in focus, and the signal that it is over.</summary>
    internal readonly object Shared;
    internal readonly long Id;
    /// <summary>It is sidelined if other tests are in focus.</summary>
    internal readonly bool IsFocused, IsSidelined;
    internal volatile bool IsOver;

    Test(Tuple<long, bool, CancellationTokenSource> shared)
    {
        Shared = shared;
        Id = shared.Item1;
        IsFocused = shared.Item2;
        IsSidelined = Id != 0 && Focus != null && !IsFocused;
        ending = shared.Item3;
    }

    static string[] ReadFocus()
    {
        try { return File.ReadAllLines(Process.Setting(FOCUS_VARIABLE) ?? ""); }
        catch (Exception) { return null; }
    }

    internal static Test Of(object shared)
    {
        var parts = (Tuple<long, bool, CancellationTokenSource>)shared;
        if (parts.Item1 == 0 || parts.Item3.IsCancellationRequested) return Outside;
        if (Open.TryGetValue(parts.Item3, out Test known)) return known;
        var test = new Test(parts);
        if (!Open.TryAdd(parts.Item3, test)) return Of(shared);
        parts.Item3.Token.Register(test.Close);
        return test;
    }

    internal static Test Begin(string name, Function function)
    {
        foreach (Action flush in Session.BeforeTest) flush();
        // The focus holds names as the trace does.
        if (name.Length > NameLength) name = name.Substring(0, NameLength - (char.IsLowSurrogate(name[NameLength - 1]) ? 2 : 1)) + CUT_MARKER;
        long id = Process.NextNumber();
        Record.OfThread.About("test", "id", id).Member("name", name, NameLength).Member("file", function.File, 300)
            .Key("line").Number(function.FirstLine).End(false);
        bool isFocused = Focus != null && Array.Exists(Focus, wanted => name == wanted ||
            name.StartsWith(wanted + "(", StringComparison.Ordinal) || name.StartsWith(wanted + ".", StringComparison.Ordinal));
        return Of(Tuple.Create(id, isFocused, new CancellationTokenSource()));
    }

    internal void End(string outcome)
    {
        ending.Cancel();
        Record.OfThread.About("end", "te", Id).Member("outcome", outcome, 20).End(false);
    }

    void Close()
    {
        IsOver = true;
        Open.TryRemove(ending, out _);
        Flush(true);
        tallies.Clear();
    }

    internal Tally TallyOf(Function function)
    {
        Tally tally = function.Tally;
        if (tally != null && tally.Test == this) return tally;
        if (!tallies.TryGetValue(function, out tally))
        {
            tally = tallies.GetOrAdd(function, new Tally { Test = this, Flags = new bool[function.LineCount * 3] });
        }
        return function.Tally = tally;
    }

    internal static void FlushAll()
    {
        Outside.Flush(true);
        foreach (Test test in Open.Values) test.Flush(true);
    }

    /// <summary>Writes what has run since the last time. Unless `isLast`, only of functions called since.</summary>
    internal void Flush(bool isLast)
    {
        var rows = new List<string>();
        foreach (KeyValuePair<Function, Tally> each in tallies)
        {
            Function function = each.Key;
            long calls = Interlocked.Exchange(ref each.Value.Calls, 0);
            if (calls == 0 && !isLast) continue;
            // A long function goes in pieces, of which the first has its calls.
            for (int from = 0; calls > 0 || from < function.LineCount; from += PieceLines, calls = 0)
            {
                string lines = TakeLines(each.Value.Flags, from, function);
                if (calls == 0 && lines == ",[],[],[]") continue;
                function.Announce(Record.OfThread);
                rows.Add("[\"" + function.Ref + "\"," + calls + lines + "]");
            }
        }
        for (int at = 0; at < rows.Count;)
        {
            Record record = Id == 0 ? Record.OfThread.Begin("{\"p\":\"ran\"") : Record.OfThread.About("ran", "te", Id);
            record.Key("fns").Ascii("[").Ascii(rows[at++]);
            while (at < rows.Count && record.Length + rows[at].Length < RECORD_BYTES - 16) record.Ascii(",").Ascii(rows[at++]);
            record.Ascii("]").End(false);
        }
    }

    /// <summary>The three lists of a piece's lines. It clears their flags.</summary>
    static string TakeLines(bool[] flags, int from, Function function)
    {
        var lists = new StringBuilder();
        for (int kind = 0; kind < 3; kind++)
        {
            int opened = lists.Append(",[").Length;
            for (int at = from; at < Math.Min(from + PieceLines, function.LineCount); at++)
            {
                if (!flags[at * 3 + kind]) continue;
                flags[at * 3 + kind] = false;
                lists.Append(lists.Length == opened ? "" : ",").Append(function.FirstLine + at);
            }
            lists.Append(']');
        }
        return lists.ToString();
    }
}
