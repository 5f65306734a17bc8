/// <summary>The steps of one call, with its loops folded.</summary>
internal sealed class Steps
{
    const int HitsPerRecord = 100;

    readonly Call call;
    readonly int firstLine;
    readonly long[] hits;
    readonly Dictionary<long, int> moves = new Dictionary<long, int>();
    readonly Queue<Taken> held = new Queue<Taken>();
    /// <summary>Each local as it was last read.</summary>
    readonly Dictionary<string, string> known = new Dictionary<string, string>();
    Texts changed;
    int latestLine;

    internal long Count;
    internal bool? Condition;

    sealed class Taken
    {
        internal long Number;
        internal int Line;
        internal bool? Condition;
        internal Texts Changed;
    }

    internal Steps(Call call, Function function)
    {
        this.call = call;
        firstLine = function.FirstLine;
        hits = new long[function.LineCount];
    }

    internal void Know(string name, object value) { known[name] = Texts.Of(name, value); }

    public Steps Local(string name, object value)
    {
        known.TryGetValue(name, out string before);
        string text = before == MASKED_MARKER ? before : before == null ? Texts.Of(name, value) : Record.OfThread.Show(value);
        if (text != before) (changed ?? (changed = new Texts()))[name] = known[name] = text;
        return this;
    }

    /// <summary>Takes a parameter that is passed by reference, which may refer to nothing.</summary>
    public Steps Reference<T>(string name, in T value)
    {
        try { return Local(name, value); }
        catch (NullReferenceException) { return this; }
    }

#if NETCOREAPP2_1_OR_GREATER || NETSTANDARD2_1_OR_GREATER
    public Steps Cells<T>(string name, Span<T> span) { return Local(name, Shape.HeadOf<T>(span)); }
    public Steps Cells<T>(string name, ReadOnlySpan<T> span) { return Local(name, Shape.HeadOf(span)); }
#endif

    Taken Next(int line)
    {
        var step = new Taken { Number = ++Count, Line = latestLine = line, Condition = Condition, Changed = changed };
        Condition = null;
        changed = null;
        return step;
    }

    internal void Step(int line)
    {
        lock (held)
        {
            hits[line - firstLine]++;
            long move = (latestLine * 3L + (Condition == null ? 0 : Condition.Value ? 1 : 2)) * 10000019 + line;
            moves.TryGetValue(move, out int times);
            held.Enqueue(Next(line));
            if (times < STEP_REPEATS)
            {
                moves[move] = times + 1;
                Flush();
            }
            else if (held.Count > HELD_STEPS) PassOn(held.Dequeue().Changed, held.Peek());
        }
    }

    static void PassOn(Texts dropped, Taken heir)
    {
        if (dropped == null) return;
        if (heir.Changed != null)
        {
            foreach (KeyValuePair<string, object> local in heir.Changed) dropped[local.Key] = local.Value;
        }
        heir.Changed = dropped;
    }

    internal void Flush()
    {
        lock (held)
        {
            for (; held.Count > 0; held.Dequeue()) Begin(held.Peek()).Object("v", held.Peek().Changed).End(false);
        }
    }

    Record Begin(Taken step)
    {
        Record record = Record.OfThread.About("line", "id", call.Value).Key("n").Number(step.Number);
        if (step.Line > 0) record.Key("l").Number(step.Line);
        return step.Condition == null ? record : record.Key("c").Ascii(step.Condition.Value ? "true" : "false");
    }

    internal void Finish()
    {
        Flush();
        Taken last = Next(0);
        int at = 0;
        do
        {
            var counts = new Texts();
            for (; at < hits.Length && counts.Count < HitsPerRecord; at++)
            {
                if (hits[at] > 0) counts[(firstLine + at).ToString(CultureInfo.InvariantCulture)] = hits[at];
            }
            if (counts.Count > 0) Begin(last).Object("hits", counts).Object("v", last.Changed).End(false);
            last = new Taken { Number = last.Number };
        }
        while (at < hits.Length);
    }
}
