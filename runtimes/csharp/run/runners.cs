/// <summary>One run of a test method. It is named as its runner would, and judged by what it throws.</summary>
internal sealed class Runner
{
    /// <summary>NUnit's tests that seemed to pass. It checks results and tears down after the method.</summary>
    static readonly List<Runner> Unconfirmed = new List<Runner>();
    static readonly Lazy<PropertyInfo> NUnitContext = new Lazy<PropertyInfo>(FindNUnit);

    readonly Function function;
    readonly object nunit;
    Task pending;
    string outcome = Test.Passed;
    int line;

    internal readonly Test Test;

    /// <summary>Without arguments it stands for a set-up that failed.</summary>
    internal Runner(Function function, object fixture, object[] arguments)
    {
        this.function = function;
        string name = null;
        Record.Busy = true;
        try
        {
            Review();
            object context = function.Has('x') ? null : NUnitContext.Value?.GetValue(null);
            if (context != null && context.GetType().Name != "AdhocContext")
            {
                name = (string)Shape.Get(Shape.Get(context, "CurrentTest"), "FullName");
                nunit = Shape.Get(context, "CurrentResult");
            }
            // Its arguments are part of NUnit's name.
            if (name == null || Array.IndexOf(function.Masked, true) >= 0) name = NameOf(fixture, arguments);
        }
        catch (Exception) { }
        Record.Busy = false;
        Test = Test.Begin(name ?? function.QualifiedName, function);
    }

    static PropertyInfo FindNUnit()
    {
        Assembly nunit = Array.Find(AppDomain.CurrentDomain.GetAssemblies(), each => each.FullName.StartsWith("nunit.framework,", StringComparison.Ordinal));
        return nunit?.GetType("NUnit.Framework.Internal.TestExecutionContext")?.GetProperty("CurrentContext");
    }

    string NameOf(object fixture, object[] arguments)
    {
        string name = function.QualifiedName;
        // A test may be inherited.
        if (fixture != null && !fixture.GetType().IsGenericType) name = fixture.GetType().FullName + name.Substring(name.LastIndexOf('.'));
        if (arguments == null || arguments.Length == 0) return name;
        bool isXunit = function.Has('x');
        var shown = new string[arguments.Length];
        for (int at = 0; at < shown.Length; at++)
        {
            object value = arguments[at];
            shown[at] = (isXunit ? function.Parameters[at] + ": " : "") + (value is bool || value is Enum ? value.ToString() : Record.OfThread.Show(value));
        }
        return name + "(" + string.Join(isXunit ? ", " : ",", shown) + ")";
    }

    internal static string OutcomeOf(Exception thrown)
    {
        Type type = thrown.GetType();
        if (!(type.Namespace ?? "").Split('.')[0].Equals("NUnit") && type.Namespace != "Xunit" && type.Namespace != "Xunit.Sdk" &&
            type.Name != "AssertInconclusiveException") return Test.Failed;
        if (type.Name == "SuccessException") return Test.Passed;
        return type.Name == "IgnoreException" || type.Name == "SkipException" || type.Name.EndsWith("InconclusiveException", StringComparison.Ordinal)
            ? Test.Skipped : Test.Failed;
    }

    /// <summary>Takes how the method ended. One that is not `async` may still return a task.</summary>
    internal void Note(Exception thrown, object result, int lastLine)
    {
        line = lastLine > 0 ? lastLine : function.FirstLine;
        pending = thrown == null ? result as Task : null;
        if (pending == null) Judge(thrown);
    }

    internal void Finish()
    {
        if (pending == null) End();
        else pending.ContinueWith(AfterTask, TaskContinuationOptions.ExecuteSynchronously);
    }

    void AfterTask(Task task)
    {
        Judge(task.IsCanceled ? new TaskCanceledException(task) : task.Exception?.InnerException);
        End();
    }

    void End()
    {
        Test.End(outcome);
        if (nunit == null || outcome == Test.Failed) return;
        lock (Unconfirmed) Unconfirmed.Add(this);
    }

    /// <summary>Ends again each test that NUnit has since found to have failed.</summary>
    internal static void Review()
    {
        lock (Unconfirmed) Unconfirmed.RemoveAll(runner => runner.IsSettled());
    }

    bool IsSettled()
    {
        if (!(Shape.Get(nunit, "EndTime") is DateTime ended) || ended == default) return false;
        if (Shape.Get(Shape.Get(nunit, "ResultState"), "Status")?.ToString() != "Failed") return true;
        Fail((string)Shape.Get(nunit, "Message") ?? "", new List<object[]>());
        Test.End(Test.Failed);
        return true;
    }

    void Judge(Exception thrown)
    {
        outcome = thrown == null ? Test.Passed : OutcomeOf(thrown);
        if (function.Has('e') && outcome != Test.Skipped)
        {
            if (thrown == null) Fail("The expected exception was not thrown.", new List<object[]>());
            else if (!thrown.GetType().Name.StartsWith("Assert", StringComparison.Ordinal)) outcome = Test.Passed;
        }
        if (outcome != Test.Failed || thrown == null) return;
        Record.Busy = true;
        var message = new StringBuilder();
        var frames = new List<object[]>();
        for (int count = 0; thrown != null && count < 4; count++, thrown = thrown.InnerException)
        {
            message.Append(count == 0 ? "" : "\n---> ").Append(Shape.NameOf(thrown.GetType())).Append(": ").Append(Record.MessageOf(thrown));
            frames.InsertRange(0, FramesOf(thrown));
        }
        Record.Busy = false;
        Fail(message.ToString(), frames);
    }

    /// <summary>The file and line of each frame that is in the project, the innermost first.</summary>
    static List<object[]> FramesOf(Exception thrown)
    {
        var frames = new List<object[]>();
        // A deterministic build calls the project's folder /_/.
        string[] roots = { (Process.Setting("OUROBOROS_PROJECT") ?? "").Replace('\\', '/') + "/", "/_/" };
        foreach (StackFrame frame in new StackTrace(thrown, true).GetFrames() ?? new StackFrame[0])
        {
            string path = (frame.GetFileName() ?? "").Replace('\\', '/');
            string root = Array.Find(roots, each => path.StartsWith(each, StringComparison.Ordinal));
            if (root != null) frames.Add(new object[] { path.Substring(root.Length), (long)frame.GetFileLineNumber() });
        }
        return frames;
    }

    void Fail(string message, List<object[]> frames)
    {
        outcome = Test.Failed;
        object[] place = frames.Find(frame => function.File.Equals(frame[0])) ?? new object[] { function.File, (long)line };
        if (frames.Count == 0) frames.Add(place);
        // A message may quote the asserted expression, with our edits in it.
        message = Regex.Replace(message, @"\u001b\[[0-9;]*m|/\*<o\w*(:%003d%003e)?\*/.*?/\*\w{3}>\*/", found => found.Groups[1].Success ? "=>" : "");
        Record.OfThread.About("fail", "te", Test.Id).Member("file", function.File, 300).Key("line").Number((long)place[1])
            .Key("message").Ascii("\"").Json(message, MESSAGE_CHARACTERS).Ascii("\"")
            .List("stack", frames.GetRange(0, Math.Min(frames.Count, STACK_FRAMES))).End(false);
    }
}
