/// <summary>A wrapped function, with the parts of its records that never change.</summary>
internal sealed partial class Function
{
    // Keyed by the identity of the description, a literal, so that no call reads its characters.
    static readonly Function[] Table = new Function[4096];

    readonly string description;
    readonly string[] parts;
    Function next;
    volatile bool announced;

    internal readonly bool Minimal, MaskedResult;
    internal readonly bool[] Masked;
    internal readonly byte[] Name, NameAndRef, UpToArguments, UpToResult;
    internal readonly string[] Parameters;
    internal readonly string Ref;
    internal long Calls, Counted;

    partial void Describe(string[] probes);
    partial void ExtendAnnouncement(Record record);

    Function(string description)
    {
        this.description = description;
        parts = description.Split(new[] { ';' }, 5);
        string[] head = parts[0].Split(',');
        Minimal = head[0][0] == '-';
        Ref = head[0].TrimStart('-');
        Describe(head);
        Parameters = parts[3].Split(new[] { ',' }, StringSplitOptions.RemoveEmptyEntries);
        Masked = Array.ConvertAll(Parameters, Process.IsSecret);

        // A property is a field in all but name.
        string member = parts[1].Substring(parts[1].LastIndexOf('.') + 1);
        if (member.Length > 4 && Process.IsSecret(member))
        {
            MaskedResult = member.StartsWith("get_", StringComparison.Ordinal);
            if (member.StartsWith("set_", StringComparison.Ordinal) && parts[3] == "value") Masked[0] = true;
        }

        Record record = Record.OfThread;
        Name = record.Begin("\",\"fn\":\"").Json(parts[1], 300).Ascii("\",\"").ToArray();
        NameAndRef = record.Ascii("f\":\"" + Ref + "\",\"").ToArray();
        UpToArguments = record.Ascii("a\":\"").ToArray();
        UpToResult = record.Begin("").Bytes(Name).Ascii("r\":\"").ToArray();
    }

    internal static Function Of(string description)
    {
        ref Function bucket = ref Table[RuntimeHelpers.GetHashCode(description) & (Table.Length - 1)];
        while (true)
        {
            Function head = Volatile.Read(ref bucket);
            for (Function known = head; known != null; known = known.next)
            {
                if ((object)known.description == (object)description) return known;
            }
            Interlocked.CompareExchange(ref bucket, new Function(description) { next = head }, head);
        }
    }

    internal void Announce(Record record)
    {
        if (announced) return;
        record.Begin("{\"p\":\"fn\",\"f\":\"" + Ref).Bytes(Name);
        record.Ascii("file\":\"").Json(parts[4], 1000).Ascii("\",\"line\":" + parts[2] + ",\"params\":[");
        for (int at = 0; at < Parameters.Length && !record.Full; at++)
        {
            record.Ascii(at == 0 ? "\"" : ",\"").Json(Parameters[at], VALUE_CHARACTERS).Ascii("\"");
        }
        record.Ascii(Minimal ? "],\"min\":true" : "]");
        ExtendAnnouncement(record);
        record.End(false);
        announced = true;
    }

    internal void WriteCount(long past)
    {
        if (Sink.Stopped) return;
        Record.OfThread.Begin("{\"p\":\"count\",\"pr\":\"" + Process.Tag).Bytes(NameAndRef)
            .Ascii("n\":").Number(past).Ascii(Process.Exiting ? ",\"end\":true" : "").End(false);
    }

    internal static void WriteCounts()
    {
        foreach (Function head in Table)
        {
            for (Function function = head; function != null; function = function.next)
            {
                long past = Interlocked.Read(ref function.Counted);
                if (past > 0) function.WriteCount(past);
            }
        }
    }
}
