/// <summary>Words that stand for a value.</summary>
internal sealed class Marker
{
    internal static readonly Marker Void = new Marker("void");
    internal static readonly Marker Masked = new Marker(MASKED_MARKER);
    internal static readonly Marker NotCaptured = new Marker(NOT_CAPTURED_MARKER);

    internal readonly string Words;

    internal Marker(string words) { Words = words; }
}

/// <summary>The start of a string or of a sequence, and the length of the whole.</summary>
internal sealed class Head
{
    internal readonly IEnumerable Start;
    internal readonly long Length;

    internal Head(IEnumerable start, long length)
    {
        Start = start;
        Length = length;
    }
}

/// <summary>Renders one value, and stops soon after it is too long to be shown whole.</summary>
internal sealed class Text
{
    const int MaxDepth = 4, LeastShare = 24;

    internal readonly int Most = Process.ValueLimit;
    internal readonly char[] Units = new char[2 * Process.ValueLimit + 64];
    internal int Length;

    /// <summary>Where strings open and close.</summary>
    internal readonly int[] Quotes = new int[2 * Process.ValueLimit + 64];
    internal int QuoteCount;
    /// <summary>Something besides those quotes may be no plain ASCII.</summary>
    internal bool Unusual;

    readonly object[] open = new object[MaxDepth];
    /// <summary>Past `limit` nothing more is shown. At `share`, strings and collections are cut and closed.</summary>
    int depth, limit, share;
    bool steady, crowded;

#if NET8_0_OR_GREATER
    static readonly System.Buffers.SearchValues<char> Plain = System.Buffers.SearchValues.Create(
        " !#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~");
#endif

    /// <summary>A number of characters from `start` on that are known to need no escape.</summary>
    internal static int PlainRun(char[] units, int start, int end)
    {
#if NET8_0_OR_GREATER
        int other = new ReadOnlySpan<char>(units, start, end - start).IndexOfAnyExcept(Plain);
        return other < 0 ? end - start : other;
#else
        return 0;
#endif
    }

    internal void Show(object value, bool isSteady)
    {
        steady = isSteady;
        crowded = false;
        Attempt(value, int.MaxValue);
        if (Length > limit || crowded) Attempt(value, Most - Math.Min(Most / 4, 20));
    }

    void Attempt(object value, int cutAt)
    {
        Length = QuoteCount = depth = 0;
        Unusual = false;
        limit = Most;
        share = cutAt;
        Value(value);
    }

    void Cut(long whole) { AddAny(whole < 0 ? CUT_MARKER : CUT_MARKER + "(len " + whole + ")"); }

    void Add(string words)
    {
        int count = words.Length;
        if (count > Units.Length - Length) count = Units.Length - Length;
        words.CopyTo(0, Units, Length, count);
        Length += count;
    }

    void Add(char unit) { if (Length < Units.Length) Units[Length++] = unit; }

    void AddAny(string words)
    {
        int start = Length;
        Add(words);
        Unusual |= PlainRun(Units, start, Length) < Length - start;
    }

    void AddQuote(char quote)
    {
        if (Length == Units.Length) return;
        if (quote == '"') Quotes[QuoteCount++] = Length;
        Units[Length++] = quote;
    }

    void Value(object value)
    {
        if (Length > limit) return;
        if (value == null) Add("null");
        else if (value is string words) Quote(words, '"', words.Length);
        else if (value is int whole) Whole(whole);
        else if (value is bool truth) Add(truth ? "true" : "false");
        else if (value is double real) Real(real);
        else if (value is Marker marker) AddAny(marker.Words);
        else if (value is Head head && head.Start is string opening) Quote(opening, '"', head.Length);
        else
        {
            int start = Length, level = depth;
            try { Structure(value, Shape.Of(value.GetType())); }
            catch (Exception)
            {
                // Most likely another thread changed a collection under us.
                Length = start;
                Unusual = true;
                Add(Marker.NotCaptured.Words);
            }
            while (depth > level) open[--depth] = null;
        }
    }

    void Whole(int whole)
    {
#if NETCOREAPP2_1_OR_GREATER
        whole.TryFormat(new Span<char>(Units, Length, Units.Length - Length), out int written, default, CultureInfo.InvariantCulture);
        Length += written;
#else
        Add(whole.ToString(CultureInfo.InvariantCulture));
#endif
    }

    void Real(double real)
    {
        // The search for the shortest digits is slow, and most values have few.
        double cents = real * 100;
        if (cents >= 1 && cents < 2e9 && (int)cents / 100.0 == real)
        {
            int part = (int)cents % 100;
            Whole((int)cents / 100);
            if (part != 0) Add('.');
            if (part != 0) Add((char)('0' + part / 10));
            if (part % 10 != 0) Add((char)('0' + part % 10));
        }
        else Add(real.ToString(CultureInfo.InvariantCulture));
    }

    void Quote(string words, char quote, long whole)
    {
        AddQuote(quote);
        int start = Length;
        if (quote == '"') Add(words);
        int stop = whole <= 12 ? int.MaxValue : Math.Max(share, start + 4), at;
        Length = start + PlainRun(Units, start, Math.Min(Length, stop));
        Unusual |= Length - start < words.Length;
        for (at = Length - start; at < words.Length && Length <= limit && Length < stop; at++)
        {
            char unit = words[at];
            if (unit >= ' ' && unit < 0x7f && unit != quote && unit != '\\') Units[Length++] = unit;
            else if (char.IsSurrogatePair(words, at))
            {
                Add(unit);
                Add(words[++at]);
                limit++;
                if (stop < int.MaxValue) stop++;
            }
            else if (unit == quote || unit == '\\') Add("\\" + unit);
            else if (unit == '\n') Add("\\n");
            else if (unit == '\r') Add("\\r");
            else if (unit == '\t') Add("\\t");
            else if (char.IsControl(unit) || char.IsSurrogate(unit)) Add("\\u" + ((int)unit).ToString("x4"));
            else Add(unit);
        }
        if (at < whole) Cut(whole);
        AddQuote(quote);
    }

    void Structure(object value, Shape shape)
    {
        if (shape.Words != null) AddAny(shape.Words(value));
        else if (value is char unit) Quote(unit.ToString(), '\'', 1);
        else if (shape.IsNode) Value(shape.Inner(value));
        else if (!Descend(value)) AddAny(shape.Opening + CUT_MARKER + shape.Closing);
        else if (shape.Inner != null) Value(shape.Inner(value));
        else
        {
            Unusual |= shape.UnusualNames;
            Add(shape.Opening);
            if (shape.Enumerate != null) Items(value, shape);
            else Fields(value, shape);
            Add(shape.Closing);
        }
    }

    bool Descend(object value)
    {
        for (int level = 0; level < depth; level++)
        {
            if (open[level] == value) return false;
        }
        if (depth == MaxDepth) return false;
        open[depth++] = value;
        return true;
    }

    // False if there is no room for the item.
    bool Separate(int index, object value, Shape shape)
    {
        if (index > 0 && Length + 2 <= Units.Length)
        {
            Units[Length++] = ',';
            Units[Length++] = ' ';
        }
        if (index < ITEMS_PER_LEVEL && (index == 0 || Length < share)) return Length <= limit;
        crowded |= depth == 1 && shape.Labels != null;
        Cut(shape.Count == null ? -1 : shape.Count(value));
        return false;
    }

    void Items(object value, Shape shape)
    {
        IEnumerator items = shape.Enumerate(value);
        using (items as IDisposable)
        {
            for (int index = 0; items.MoveNext() && Separate(index, value, shape); index++)
            {
                object item = items.Current;
                if (!shape.Keyed) Value(item);
                else if (item is DictionaryEntry entry) Pair(entry.Key, entry.Value);
                else Pair(item, Shape.Of(item.GetType()));
            }
        }
    }

    void Pair(object pair, Shape shape) { Pair(shape.Read(pair, 0), shape.Read(pair, 1)); }

    void Pair(object key, object value)
    {
        Value(key);
        Add(": ");
        Value(key is string name && Process.IsSecret(name) ? Marker.Masked : value);
    }

    void Fields(object value, Shape shape)
    {
        if (shape.Keyed) Pair(value, shape);
        else if (depth == 1 && share != int.MaxValue && shape.Opening != "(") Crowded(value, shape);
        else
        {
            for (int index = 0; index < shape.Labels.Length && Separate(index, value, shape); index++) Field(value, shape, index);
        }
    }

    void Field(object value, Shape shape, int index)
    {
        Add(shape.Labels[index]);
        Value(shape.Hidden[index] ?? shape.Read(value, index));
    }

    // Those that have differed between calls come first, and long ones share the room that short ones leave.
    void Crowded(object value, Shape shape)
    {
        int start = Length, quotes = QuoteCount, end = share, count = shape.Labels.Length;
        var order = new List<int>();
        var needs = new int[count];
        for (int index = 0, differing = 0; index < count; index++)
        {
            Field(value, shape, index);
            string look = new string(Units, start, needs[index] = Length - start);
            if (!steady && look != (shape.FirstLooks[index] ?? (shape.FirstLooks[index] = look))) shape.Differs[index] = true;
            order.Insert(!steady && shape.Differs[index] ? differing++ : index, index);
            Length = start;
            QuoteCount = quotes;
            limit = Most;
        }
        Array.Sort(needs);
        int each = 0;
        for (int at = 0, left = end - start; at < count; left -= needs[at++] + 2)
        {
            if ((each = left / (count - at) - 2) < needs[at]) break;
        }
        for (int at = 0; at < count && Separate(at, value, shape); at++, share = end)
        {
            share = Math.Min(end, Length + Math.Max(each - 12, LeastShare));
            Field(value, shape, order[at]);
        }
    }
}
