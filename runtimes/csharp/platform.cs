/// <summary>Settings, and the state that every assembly's copy of this file shares.</summary>
internal static partial class Process
{
    const string SharedKey = "Ouroboros.Runtime.1";

    internal static readonly AsyncLocal<StrongBox<long>> Current;
    internal static readonly string Tag, TracePath;
    internal static readonly int[] SinkState;
    internal static readonly int Id;
    internal static readonly long MaxCalls = Limit(MAX_CALLS_VARIABLE, 0);
    internal static readonly long MaxBytes = Limit(MAX_BYTES_VARIABLE, TRACE_BYTES);
    internal static readonly int ValueLimit = ReadValueLimit();
    internal static volatile bool Exiting;

    static readonly StrongBox<long> Counter;
    static readonly string[] Secrets = ReadSecrets();
    static readonly double NanosecondsPerTick = 1e9 / Stopwatch.Frequency;

    static Process()
    {
        AppDomain domain = AppDomain.CurrentDomain;
        object[] shared;
        lock (string.Intern(SharedKey))
        {
            shared = domain.GetData(SharedKey) as object[] ?? new object[]
            {
                new AsyncLocal<StrongBox<long>>(), Guid.NewGuid().ToString("N").Substring(0, 12),
                FindTrace(), new int[2], new StrongBox<long>(),
            };
            domain.SetData(SharedKey, shared);
        }
        Current = (AsyncLocal<StrongBox<long>>)shared[0];
        Tag = (string)shared[1];
        TracePath = (string)shared[2];
        SinkState = (int[])shared[3];
        Counter = (StrongBox<long>)shared[4];
#if NET5_0_OR_GREATER
        Id = Environment.ProcessId;
#else
        Id = System.Diagnostics.Process.GetCurrentProcess().Id;
#endif
        domain.UnhandledException += (sender, e) => { Call.ExitUnhandled(); OnExit(); };
        domain.ProcessExit += (sender, e) => OnExit();
    }

    static partial void Override(string variable, ref string setting);
    static partial void Ending();

#if NET5_0_OR_GREATER
    // Runs the constructor above before the program can change its directory.
    [ModuleInitializer]
    internal static void Start() { }
#endif

    internal static long NextNumber() { return Interlocked.Increment(ref Counter.Value); }

    internal static long Nanoseconds(long ticks) { return (long)(ticks * NanosecondsPerTick); }

    internal static bool IsSecret(string name)
    {
        string plain = Plain(name);
        foreach (string word in Secrets)
        {
            if (plain.Contains(word)) return true;
        }
        return false;
    }

    static void OnExit()
    {
        Exiting = true;
        Function.WriteCounts();
        Ending();
    }

    static string Plain(string name) { return name.ToLowerInvariant().Replace("_", "").Replace("-", ""); }

    static string[] ReadSecrets()
    {
        string words = Setting(SECRETS_VARIABLE);
        if (string.IsNullOrEmpty(words)) words = SECRET_WORDS;
        if (words == "off") words = "";
        return Array.FindAll(Array.ConvertAll(Plain(words).Split(','), word => word.Trim()), word => word != "");
    }

    internal static string Setting(string variable)
    {
        string setting = Environment.GetEnvironmentVariable(variable);
        Override(variable, ref setting);
        return setting;
    }

    static int ReadValueLimit()
    {
        long asked = Limit(VALUE_LIMIT_VARIABLE, VALUE_CHARACTERS);
        return asked == 0 || asked > LARGEST_VALUE_CHARACTERS ? LARGEST_VALUE_CHARACTERS : (int)asked;
    }

    internal static long Limit(string variable, long otherwise)
    {
        string text = Setting(variable);
        return long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out long limit) ? limit : otherwise;
    }

    static string FindTrace()
    {
        string path = Setting(TRACE_VARIABLE);
        try { return Path.GetFullPath(string.IsNullOrEmpty(path) ? TRACE_NAME : path); }
        catch (Exception) { return ""; }
    }
}
