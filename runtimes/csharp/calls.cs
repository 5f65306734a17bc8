// Wrapped sources store uses of the public members, so those never change.

/// <summary>
/// One call. Each assembly has its own copy of this class, so copies know each other by standard
/// types: Value is the call's number once its entry is written, and Report takes requests.
/// Nothing is recorded beneath a negative Value.
/// </summary>
internal sealed partial class Call : StrongBox<long>, IProgress<long>, IDisposable
{
    const int Written = 1, Ended = 2;
    const long NeedsEntry = 0, Unhandled = 1;

    // Stands in for a call that is not recorded. It is shared, so it keeps nothing.
    static readonly Call Ignored = new Call(null);

    readonly Function function;
    StrongBox<long> parent;
    object first, second, result = Marker.Void;
    object[] others;
    Exception thrown;
    Iteration iteration;
    long start, end;
    int count, thread, state;
    bool entered;

    Call(Function function) { this.function = function; }

    /// <summary>Starts on a call of the function `ref;name;line;parameters;file`.</summary>
    public static Call To(string description)
    {
        if (Sink.Stopped || Record.Busy) return Ignored;
        StrongBox<long> caller = Process.Current.Value;
        return caller != null && caller.Value < 0 ? Ignored : new Call(Function.Of(description)) { parent = caller };
    }

    // What `run` adds. In code that is wrapped in place these have no bodies, and cost nothing.
    partial void Entering(ref bool? admitted);
    partial void ExtendEntry(Record record, bool late);
    partial void Seeing(Exception exception);
    partial void Catching();
    partial void Yielding<T>(T item);
    partial void Exiting(ref bool isWanted);
    partial void ExtendOutcome(Record record);
    partial void Exited();

    /// <summary>Takes the next argument or, after Enter, the result.</summary>
    public Call Keep(object value)
    {
        if (function == null) return this;
        if (entered) result = value;
        else if (count++ == 0) first = value;
        else if (count == 2) second = value;
        else (others ?? (others = new object[function.Masked.Length - 2]))[count - 3] = value;
        return this;
    }

    /// <summary>Takes the place of a value that cannot be read.</summary>
    public Call Skip() { return Keep(Marker.NotCaptured); }

    /// <summary>Takes a value passed by reference, which may refer to nothing.</summary>
    public Call KeepRef<T>(in T value)
    {
        // Unsafe.IsNullRef cannot be given an `in` parameter before C# 12.
        try { return Keep(value); }
        catch (NullReferenceException) { return Skip(); }
    }

    // A type from another file may be a ref struct, which no parameter of ours can accept. So
    // wrapped code says `Of((T __) => __).Invoke(value)` and lets the compiler choose: for a ref
    // struct only the overload that hands the lambda back applies, and the lambda takes the value.
    public Boxing Of<T>(Func<T, T> identity) { return new Boxing { Call = this }; }
    public TLambda Of<TLambda>(TLambda identity) { Skip(); return identity; }

    // The same for a value that is passed by reference.
    public Passing<T> Via<T>(Func<T, T> identity) { return new Passing<T> { Call = this }; }
    public TLambda Via<TLambda>(TLambda identity) { Skip(); return identity; }

    // The same for a value on its way to a `return`. It may be `dynamic`, which binds to no `in`.
    public Returning<T> Back<T>(Func<T, T> identity) { return new Returning<T> { Call = this }; }
    public TLambda Back<TLambda>(TLambda identity) { Skip(); return identity; }

    internal struct Boxing
    {
        internal Call Call;
        public void Invoke(object value) { Call.Keep(value); }
    }

    internal struct Passing<T>
    {
        internal Call Call;
        public void Invoke(in T value) { Call.KeepRef(in value); }
    }

    internal struct Returning<T>
    {
        internal Call Call;
        public T Invoke(T value) { Call.Keep(value); return value; }
    }

#if NETCOREAPP2_1_OR_GREATER || NETSTANDARD2_1_OR_GREATER
    internal delegate Span<T> SpanIdentity<T>(Span<T> span);
    internal delegate ReadOnlySpan<T> ReadOnlySpanIdentity<T>(ReadOnlySpan<T> span);

    public Copying<T> Of<T>(SpanIdentity<T> identity) { return new Copying<T> { Call = this }; }
    public Copying<T> Of<T>(ReadOnlySpanIdentity<T> identity) { return new Copying<T> { Call = this }; }

    internal struct Copying<T>
    {
        internal Call Call;
        public void Invoke(ReadOnlySpan<T> span) { Call.Keep(Shape.HeadOf(span)); }
    }
#endif

    /// <summary>Writes the entry, or only counts the call if its function is past the limit.</summary>
    public Call Enter()
    {
        if (function == null) return this;
        entered = true;
        thread = Environment.CurrentManagedThreadId;
        bool? admitted = null;
        Entering(ref admitted);
        if (admitted ?? Admit(ref function.Calls, Process.MaxCalls))
        {
            WriteAncestors();
            WriteEntry(false);
            state = Value == 0 ? 0 : Written;
        }
        else
        {
            long past = Interlocked.Increment(ref function.Counted);
            if (past % COUNT_INTERVAL == 0 && past < THINNING * (past & -past)) WriteAncestors();
            if (past % COUNT_INTERVAL == 0 || past == 1 || Process.Exiting) function.WriteCount(past);
        }
        Process.Current.Value = this;
        start = Stopwatch.GetTimestamp();
        return this;
    }

    static bool Admit(ref long calls, long most)
    {
        return most == 0 || (calls < most && Interlocked.Increment(ref calls) <= most);
    }

    /// <summary>An exception filter that never matches, so no `finally` runs earlier for it.</summary>
    public bool Saw(Exception exception)
    {
        if (function != null) Seeing(exception);
        if (function != null) thrown = exception;
        return false;
    }

    /// <summary>The function caught an exception, perhaps one that replaced the one it saw.</summary>
    public void Caught()
    {
        thrown = null;
        Catching();
    }

    /// <summary>Ends the call, from its `finally`.</summary>
    public void Exit()
    {
        if (function == null || (state & Ended) != 0) return;
        end = Stopwatch.GetTimestamp();
        if (iteration == null) Process.Current.Value = parent;
        else EndIteration();
        bool isWanted = thrown != null;
        Exiting(ref isWanted);
        if (isWanted) EnsureWritten();
        if (Reach(Ended)) WriteOutcome();
        Exited();
    }

    public void Dispose() { Exit(); }

    /// <summary>Ends the calls that an unhandled exception leaves: their `finally` may never run.</summary>
    internal static void ExitUnhandled()
    {
        for (StrongBox<long> last = null; Process.Current.Value != null && Process.Current.Value != last;)
        {
            last = Process.Current.Value;
            ((IProgress<long>)last).Report(Unhandled);
        }
    }

    // An iterator is one call, from its first MoveNext to its end or disposal. C# allows no
    // `catch` round a `yield`, so one that stops while running, short of Done, has thrown.

    /// <summary>Always true. The compiler cannot tell, so it finds no code unreachable.</summary>
    public bool On { get { return true; } }

    public Call Iterate()
    {
        if (function != null) iteration = new Iteration { Consumer = parent };
        return this;
    }

    public T Yield<T>(T item)
    {
        if (iteration == null) return item;
        if (!function.Minimal) iteration.Add(item);
        Yielding(item);
        iteration.Paused = true;
        Process.Current.Value = iteration.Consumer;
        return item;
    }

    public object YieldObject(object item) { return Yield(item); }

    public void Resume()
    {
        if (iteration == null) return;
        iteration.Paused = false;
        iteration.Consumer = Process.Current.Value;
        Process.Current.Value = this;
    }

    public void Done() { if (iteration != null) iteration.Done = true; }

    void EndIteration()
    {
        result = new Head(iteration.Items, iteration.Count);
        if (iteration.Paused) return;
        Process.Current.Value = iteration.Consumer;
        if (!iteration.Done) thrown = Iteration.LastThrown;
    }

    /// <summary>Does what any copy of this class asks.</summary>
    public void Report(long request)
    {
        if (request == NeedsEntry) EnsureWritten();
        else if (thrown != null || (iteration != null && thread == Environment.CurrentManagedThreadId)) Exit();
    }

    void EnsureWritten()
    {
        if (Volatile.Read(ref Value) != 0) return;
        WriteAncestors();
        WriteLate();
    }

    void WriteAncestors()
    {
        if (parent == null || parent.Value != 0 || Sink.Stopped) return;
        // Not by recursion: the program's own stack may be nearly spent.
        var unwritten = new Stack<Call>();
        StrongBox<long> above = parent;
        for (; above is Call call && call.Value == 0; above = call.parent) unwritten.Push(call);
        if (above != null) ((IProgress<long>)above).Report(NeedsEntry);
        foreach (Call call in unwritten) call.WriteLate();
    }

    void WriteLate()
    {
        lock (this)
        {
            if (Value != 0) return;
            WriteEntry(true);
        }
        // A task can outlive the call that started it.
        if (Value != 0 && Reach(Written)) WriteOutcome();
    }

    // Another thread may write the entry just as the call ends. Whichever comes second gets true.
    bool Reach(int stage) { return Interlocked.Add(ref state, stage) == (Written | Ended); }

    object Argument(int at) { return at == 0 ? first : at == 1 ? second : others[at - 2]; }

    void WriteEntry(bool late)
    {
        if (Sink.Stopped) return;
        Record.Busy = true;
        try
        {
            Record record = Record.OfThread;
            function.Announce(record);
            long ticks = DateTime.UtcNow.Ticks;
            if (late) ticks -= Process.Nanoseconds(Stopwatch.GetTimestamp() - start) / 100;
            long number = Process.NextNumber();
            record.BeginEntry(ticks, number, parent == null ? 0 : parent.Value, thread, function, count);
            for (int at = 0; at < count && !record.Full; at++)
            {
                record.Argument(at, function.Masked[at] ? Marker.Masked : Argument(at));
            }
            record.EndArguments(late);
            ExtendEntry(record, late);
            first = second = others = null;
            if (record.End(false)) Volatile.Write(ref Value, number);
        }
        catch (Exception) { }
        Record.Busy = false;
    }

    void WriteOutcome()
    {
        Record.Busy = true;
        try
        {
            long nanoseconds = Process.Nanoseconds(end - start);
            Record record = Record.OfThread;
            if (thrown != null) record.Raised(Value, function, thrown, nanoseconds);
            else record.Returned(Value, function, function.MaskedResult ? Marker.Masked : result, nanoseconds);
            ExtendOutcome(record);
            record.End(true);
        }
        catch (Exception) { }
        Record.Busy = false;
        // A timer or task started in the call keeps this object alive, but must not keep those.
        result = thrown = null;
        parent = null;
        iteration = null;
    }
}

/// <summary>What an iterator's call needs besides.</summary>
internal sealed class Iteration
{
    [ThreadStatic] internal static Exception LastThrown;

    internal readonly List<Marker> Items = new List<Marker>();
    internal StrongBox<long> Consumer;
    internal bool Paused, Done;
    internal long Count;

    static Iteration()
    {
        AppDomain.CurrentDomain.FirstChanceException += (sender, e) => LastThrown = e.Exception;
    }

    // Shown at once, since an iterator may yield one object again and again.
    internal void Add<T>(T item)
    {
        if (Count++ <= ITEMS_PER_LEVEL) Items.Add(new Marker(Record.OfThread.Show(item)));
    }
}
