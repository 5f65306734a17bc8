/// <summary>What a call does besides under `run`.</summary>
internal sealed partial class Call : ICloneable
{
    static readonly StrongBox<long> Unrecorded = new StrongBox<long>(-1);

    Test test;
    bool[] flags;
    int depth, line, callerLine;
    long callerStep;
    object self;
    Steps steps;
    Snapshots snapshots;
    Texts watched;
    StrongBox<long> beforeWatching;
    /// <summary>The locals whose scope an exception is leaving, and those of the one that began here.</summary>
    Dictionary<string, object> unwound;
    Texts locals;
    object lastYielded;
    /// <summary>Set on the call that is a test.</summary>
    Runner runner;

    /// <summary>Tells a callee in another assembly where this call stands.</summary>
    public object Clone() { return Tuple.Create(test.Shared, depth, line, steps == null ? 0 : steps.Count); }

    /// <summary>Takes the receiver. A struct is a copy, so it is given again at the exit.</summary>
    public Call Self(object receiver)
    {
        if (function == null) return this;
        if (entered) snapshots?.Replace("this", receiver);
        else self = receiver;
        return this;
    }

    /// <summary>Takes a `ref` or `out` parameter at the exit.</summary>
    public Call Left<T>(string name, in T value)
    {
        try { if (thrown == null || Array.IndexOf(function.Parameters, name) >= 0) snapshots?.Replace(name, value); }
        catch (NullReferenceException) { }
        return this;
    }

    /// <summary>Leaves an `out` parameter as it is, and lets the compiler take it for assigned.</summary>
    public void Out<T>(out T value)
    {
#if NET5_0_OR_GREATER
        Unsafe.SkipInit(out value);
#else
        Untouched<T>.Assign(out value);
    }

    // To the runtime, `out` is `ref`.
    static class Untouched<T>
    {
        internal delegate void Assigning(out T value);
        internal static readonly Assigning Assign = (Assigning)Delegate.CreateDelegate(typeof(Assigning), typeof(Untouched<T>), nameof(Leave));

        static void Leave(ref T value) { }
#endif
    }

    /// <summary>Takes a lambda's result on its way to a `return`.</summary>
    public T Give<T>(T value)
    {
        Keep(value);
        return value;
    }

    // Statements

    /// <summary>Always null, so that `throw At(7) ?? e` adds no statement, which could be unreachable.</summary>
    public Exception At(int number)
    {
        if (flags == null) return null;
        line = number;
        flags[(number - function.FirstLine) * 3] = true;
        steps?.Step(number);
        return null;
    }

    public void Went(int number, bool taken)
    {
        if (flags != null) flags[(number - function.FirstLine) * 3 + (taken ? 1 : 2)] = true;
        if (steps != null) steps.Condition = taken;
    }

    /// <summary>Lets a call end at the line that led into a `finally` block.</summary>
    public int Line { get { return line; } set { line = value; } }

    /// <summary>Null unless the steps are wanted, so that `Steps?.Local("n", n)` boxes nothing.</summary>
    public Steps Steps { get { return steps; } }

    /// <summary>For an exception filter. It never matches.</summary>
    public bool Unwind(string name, object value)
    {
        if (function != null) (unwound ?? (unwound = new Dictionary<string, object>()))[name] = value;
        return false;
    }

    // Watches. What they call is not recorded.

    public bool Watching()
    {
        if (function == null || (entered && Value == 0 && thrown == null)) return false;
        beforeWatching = Process.Current.Value;
        Process.Current.Value = Unrecorded;
        watched = new Texts();
        return true;
    }

    public void Watch(string expression, object value) { watched.Put(expression, value); }

    public void WatchRaised(string expression, Exception raised)
    {
        watched[expression] = "<raised " + Shape.NameOf(raised.GetType()) + ": " + Record.MessageOf(raised) + ">";
    }

    public void Watched() { Process.Current.Value = beforeWatching; }

    // The course of a call

    partial void Entering(ref bool? admitted)
    {
        if (parent is Call caller) Follow(caller.test, caller.depth, caller.line, caller.steps == null ? 0 : caller.steps.Count);
        else if ((parent as ICloneable)?.Clone() is Tuple<object, int, int, long> place) Follow(Test.Of(place.Item1), place.Item2, place.Item3, place.Item4);
        else Follow(Test.Outside, 0, 0, 0);
        if (function.Has('t') && test.Id == 0) BeginTest();

        Tally tally = test.TallyOf(function);
        Interlocked.Increment(ref tally.Calls);
        flags = tally.Flags;
        if (test.Id == 0) return;
        bool isLate = test.Id > SUITE_CALLS;
        bool isClose = depth <= SHALLOW_DEPTH - (isLate ? 1 : 0) || test.IsFocused || function.IsStudied || Session.TestCalls == 0;
        bool isShared = test.IsSidelined || (isLate && !isClose && depth > SHALLOW_DEPTH);
        long most = Session.TestCalls == 0 || (isClose && !isShared) ? Process.MaxCalls : Session.TestCalls;
        admitted = isShared ? Admit(ref function.SharedCalls, most) : Admit(ref tally.Written, most);
    }

    void Follow(Test callers, int callerDepth, int atLine, long atStep)
    {
        test = callers.IsOver ? Test.Outside : callers;
        depth = callerDepth + 1;
        callerLine = atLine;
        callerStep = atStep;
    }

    void BeginTest()
    {
        var arguments = new object[count];
        for (int at = 0; at < count; at++) arguments[at] = function.Masked[at] ? Marker.Masked : Argument(at);
        runner = new Runner(function, self, arguments);
        test = runner.Test;
        depth = 1;
    }

    partial void ExtendEntry(Record record, bool late)
    {
        if (test.Id != 0) record.Id("te", test.Id);
        if (callerLine > 0) record.Key("cl").Number(callerLine);
        if (callerStep > 0) record.Key("cs").Number(callerStep);
        if (function.Has('s'))
        {
            // An entry that is written at the exit has nothing to be compared with.
            var seen = new Snapshots(end == 0);
            if (self != null) seen.Add("this", self, function.Has('c'));
            for (int at = 0; at < count; at++)
            {
                if (!function.Masked[at]) seen.Add(function.Parameters[at], Argument(at), false);
            }
            record.Object("o", seen.Identities);
            if (end == 0) snapshots = seen;
        }
        if (end == 0)
        {
            record.Object("w", watched);
            watched = null;
            Session.Open[this] = true;
        }
        if (self != null && !function.Has('c')) record.Member("s", record.Show(self, false));
        self = null;
        if (late || !function.Has('l') || test.IsSidelined) return;
        steps = new Steps(this, function);
        for (int at = 0; at < count; at++) steps.Know(function.Parameters[at], Argument(at));
    }

    partial void Seeing(Exception exception)
    {
        if (exception != thrown) locals = null;
        if (Session.IsFirstToSee(exception) && unwound != null && !test.IsSidelined)
        {
            locals = new Texts();
            foreach (KeyValuePair<string, object> local in unwound) locals.Put(local.Key, local.Value);
        }
        unwound = null;
    }

    partial void Catching() { unwound = null; }

    partial void Yielding<T>(T item)
    {
        if (Value != 0 && !function.Minimal && iteration.Count > FIRST_YIELDS) lastYielded = Record.OfThread.Show(item);
    }

    partial void Exiting(ref bool isWanted)
    {
        if (test.IsSidelined) isWanted = false;
        if (Value != 0) Session.Open.TryRemove(this, out _);
        Interlocked.Exchange(ref steps, null)?.Finish();
        if (runner != null) runner.Note(thrown, result, line);
        else if (thrown != null && test.Id == 0 && function.Has('u')) (runner = new Runner(function, null, null)).Note(thrown, null, line);
    }

    partial void Exited()
    {
        self = null;
        runner?.Finish();
    }

    partial void ExtendOutcome(Record record)
    {
        if (line > 0) record.Key("xl").Number(line);
        if (thrown != null && Runner.OutcomeOf(thrown) != Test.Failed) record.Key("skip").Ascii("true");
        if (thrown == null && function.Has('s') && Snapshots.HasIdentity(result)) record.Key("ro").Number(Session.IdentityOf(result));
        record.Object("w", watched);
        if (snapshots != null) snapshots.Compare();
        record.Object("cf", snapshots?.Fields);
        if (iteration != null && iteration.Count > 0) record.Yielded(iteration, (string)lastYielded);
        record.Object("ch", snapshots?.Changed);
        if (thrown != null) record.Object("lv", locals);
        snapshots = null;
    }

    /// <summary>Runs on another thread, as the process ends.</summary>
    internal void WritePlace()
    {
        steps?.Flush();
        if (Value != 0 && line > 0) Record.OfThread.About("at", "id", Value).Key("l").Number(line).End(false);
    }
}

internal sealed partial class Function
{
    string letters = "";

    internal int FirstLine, LineCount;
    /// <summary>It records lines, or has a watch.</summary>
    internal bool IsStudied;
    /// <summary>That of the test that called it last.</summary>
    internal volatile Tally Tally;
    /// <summary>Its calls in tests that are not in focus, and deep in late ones.</summary>
    internal long SharedCalls;

    internal string QualifiedName { get { return parts[1]; } }
    internal string File { get { return parts[4]; } }

    /// <summary>
    /// s: state; r: receiver; c: constructor; l: lines; w: watch; t: a test; x: one of xUnit's;
    /// e: one that expects an exception; u: set-up or tear-down.
    /// </summary>
    internal bool Has(char letter) { return letters.IndexOf(letter) >= 0; }

    partial void Describe(string[] probes)
    {
        FirstLine = int.Parse(parts[2], CultureInfo.InvariantCulture);
        if (probes.Length == 1) return;
        LineCount = int.Parse(probes[1], CultureInfo.InvariantCulture) - FirstLine + 1;
        letters = probes[2];
        IsStudied = Has('l') || Has('w');
    }

    partial void ExtendAnnouncement(Record record)
    {
        if (Has('r')) record.Member("self", "this");
    }
}
