/// <summary>What a process knows under `run`. Its assemblies share some of it, in standard types.</summary>
internal static class Session
{
    internal static readonly long TestCalls = Process.Limit(TEST_CALLS_VARIABLE, 0);
    /// <summary>The calls that have an entry and no exit.</summary>
    internal static readonly ConcurrentDictionary<Call, bool> Open = new ConcurrentDictionary<Call, bool>();
    /// <summary>What each assembly has to write before a test begins.</summary>
    internal static readonly ConcurrentQueue<Action> BeforeTest = Shared<ConcurrentQueue<Action>>("BeforeTest");

    static readonly ConditionalWeakTable<object, object> Identities = Shared<ConditionalWeakTable<object, object>>("Identities");
    static readonly ConditionalWeakTable<object, object> Seen = Shared<ConditionalWeakTable<object, object>>("Seen");
    static readonly StrongBox<long> LastIdentity = Shared<StrongBox<long>>("LastIdentity");
    static readonly object warning = null;

    static Session()
    {
        BeforeTest.Enqueue(() => Test.Outside.Flush(false));
#if NET6_0_OR_GREATER
        // The tool sends SIGURG shortly before it kills a command.
        try { warning = PosixSignalRegistration.Create((PosixSignal)(OperatingSystem.IsLinux() ? 23 : 16), signal => WriteWhatWouldBeLost()); }
        catch (Exception) { }
#endif
    }

    static T Shared<T>(string name) where T : class, new()
    {
        string key = string.Intern("Ouroboros.Run." + name);
        lock (key)
        {
            if (AppDomain.CurrentDomain.GetData(key) == null) AppDomain.CurrentDomain.SetData(key, new T());
            return (T)AppDomain.CurrentDomain.GetData(key);
        }
    }

    internal static long IdentityOf(object value)
    {
        return (long)Identities.GetValue(value, _ => Interlocked.Increment(ref LastIdentity.Value));
    }

    internal static bool IsFirstToSee(Exception exception)
    {
        object mine = new object();
        return Seen.GetValue(exception, _ => mine) == mine;
    }

    internal static void WriteWhatWouldBeLost()
    {
        try
        {
            foreach (Call call in Open.Keys) call.WritePlace();
            Test.FlushAll();
            Runner.Review();
        }
        catch (Exception) { }
        GC.KeepAlive(warning);
    }
}

internal static partial class Process
{
    static string[] settings;

    /// <summary>A child with an environment of its own reads the run's file. After the run there is none.</summary>
    static partial void Override(string variable, ref string setting)
    {
        if (setting != null) return;
        try { settings = settings ?? File.ReadAllLines(SETTINGS); }
        catch (Exception) { settings = new[] { TRACE_VARIABLE + "=\0" }; }
        setting = Array.Find(settings, line => line.StartsWith(variable + "=", StringComparison.Ordinal))?.Substring(variable.Length + 1);
    }

    static partial void Ending()
    {
        if (Counter.Value != 0) Session.WriteWhatWouldBeLost();
    }
}

/// <summary>Values by name, as text.</summary>
internal sealed class Texts : Dictionary<string, object>
{
    internal static string Of(string name, object value)
    {
        return Process.IsSecret(name) ? MASKED_MARKER : Record.OfThread.Show(value);
    }

    internal void Put(string name, object value) { this[name] = Of(name, value); }
}

/// <summary>The keys that `run` adds. One that does not fit is left out.</summary>
internal sealed partial class Record
{
    internal int Length { get { return length; } }

    internal Record About(string kind, string key, long id) { return Begin("{\"p\":\"" + kind + "\"").Id(key, id); }

    internal Record Key(string key) { return Ascii(",\"").Ascii(key).Ascii("\":"); }

    internal Record Id(string key, long id) { return Key(key).Ascii("\"").Ascii(Process.Tag).Ascii("-").Number(id).Ascii("\""); }

    internal Record Member(string key, string words, int most = 0)
    {
        int start = length;
        if (length < room) Key(key).Quoted(words, most);
        return Fitted(start);
    }

    /// <summary>A member is a number, a text, or a list of those.</summary>
    internal Record Object(string key, Texts members)
    {
        if (members == null || members.Count == 0 || length >= room) return this;
        int start = length, opened = Key(key).Ascii("{").length;
        foreach (KeyValuePair<string, object> member in members)
        {
            int before = length;
            if (before > opened) Ascii(",");
            Quoted(member.Key, VALUE_CHARACTERS).Ascii(":").Item(member.Value).Fitted(before);
        }
        if (length > opened) return Ascii("}");
        length = start;
        return this;
    }

    internal void Yielded(Iteration iteration, string last)
    {
        int start = length;
        if (length >= room) return;
        List<Marker> first = iteration.Items.GetRange(0, Math.Min(iteration.Items.Count, FIRST_YIELDS));
        Key("y").Ascii("{\"n\":").Number(iteration.Count).Key("first").Item(first.ConvertAll(item => item.Words));
        if (last != null && length < room) Key("last").Item(last);
        Ascii("}").Fitted(start);
    }

    internal Record List(string key, IList items)
    {
        int start = length;
        return length < room ? Key(key).Item(items).Fitted(start) : this;
    }

    Record Item(object item)
    {
        if (length >= room) return this;
        if (item is string words) return Quoted(words, 0);
        if (item is long number) return Number(number);
        Ascii("[");
        var items = (IList)item;
        for (int at = 0; at < items.Count && length < room; at++) Ascii(at == 0 ? "" : ",").Item(items[at]);
        return Ascii("]");
    }

    Record Quoted(string words, int most) { return Ascii("\"").Json(words, most == 0 ? Process.ValueLimit : most).Ascii("\""); }

    Record Fitted(int start)
    {
        if (length >= room) length = start;
        return this;
    }
}
