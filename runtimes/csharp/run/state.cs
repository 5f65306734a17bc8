/// <summary>The receiver and the arguments as they were at entry, and what became of them.</summary>
internal sealed class Snapshots
{
    readonly List<Snapshot> taken;

    internal readonly Texts Identities = new Texts();
    internal Texts Changed, Fields;

    sealed class Snapshot
    {
        internal string Name;
        internal object Value;
        /// <summary>Null for what had no value yet.</summary>
        internal object[] Parts;
        /// <summary>What a variable that is passed by reference held at entry.</summary>
        internal object Former;
        internal bool IsReplaced;
    }

    internal Snapshots(bool willCompare)
    {
        if (willCompare) taken = new List<Snapshot>();
    }

    internal static bool HasIdentity(object value)
    {
        return !(value == null || value is ValueType || value is string || value is Marker || value is Head) &&
            Shape.Of(value.GetType()).Words == null;
    }

    internal void Add(string name, object value, bool isNew)
    {
        bool hasIdentity = HasIdentity(value);
        if (hasIdentity) Identities[name] = Session.IdentityOf(value);
        taken?.Add(new Snapshot { Name = name, Value = value, Parts = isNew ? null : hasIdentity ? PartsOf(value) : Array.Empty<object>() });
    }

    internal void Replace(string name, object value)
    {
        if (Process.IsSecret(name)) return;
        Snapshot snapshot = taken.Find(each => each.Name == name);
        if (snapshot == null) taken.Add(snapshot = new Snapshot { Name = name });
        snapshot.Former = snapshot.Value;
        snapshot.Value = value;
        snapshot.IsReplaced = snapshot.Former != value;
    }

    /// <summary>Its first fields or elements; else the whole.</summary>
    static object[] PartsOf(object value)
    {
        Shape shape = value == null ? null : Shape.Of(value.GetType());
        Array array = value is Array any && any.Rank == 1 && any.GetLowerBound(0) == 0 ? any : null;
        if (array == null && shape?.Labels == null) return new object[] { Record.OfThread.Show(value) };
        var parts = new object[array == null ? shape.Labels.Length : Math.Min(array.Length, COMPARED_FIELDS)];
        for (int at = 0; at < parts.Length; at++)
        {
            object part = Marker.NotCaptured;
            try { part = array == null ? shape.Hidden[at] ?? shape.Read(value, at) : array.GetValue(at); }
            catch (Exception) { }
            // Most fields are numbers, which need showing only if they change.
            parts[at] = part == null || part.GetType().IsPrimitive ? part : Record.OfThread.Show(part);
        }
        return parts;
    }

    internal void Compare()
    {
        Changed = new Texts();
        Fields = new Texts();
        foreach (Snapshot snapshot in taken)
        {
            if (snapshot.Parts == null || Differs(snapshot)) Changed[snapshot.Name] = Record.OfThread.Show(snapshot.Value, false);
        }
    }

    bool Differs(Snapshot snapshot)
    {
        object value = snapshot.Value, former = snapshot.Former;
        if (snapshot.IsReplaced && !(value is ValueType && value.GetType() == former?.GetType())) return !(value is string && value.Equals(former));
        object[] before = snapshot.IsReplaced ? PartsOf(former) : snapshot.Parts;
        if (before.Length == 0) return false;
        object[] now = PartsOf(value);
        string[] labels = Shape.Of(value.GetType()).Labels;
        bool differs = false;
        for (int at = 0; at < now.Length; at++)
        {
            if (Equals(before[at], now[at])) continue;
            differs = true;
            string part = labels != null ? "." + (labels[at] == "" ? "Item" + (at + 1) : labels[at].TrimEnd('='))
                : value is Array array && array.Rank == 1 ? "[" + at + "]" : null;
            if (part != null && Fields.Count < ITEMS_PER_LEVEL) Fields[snapshot.Name + part] = new[] { Shown(before[at]), Shown(now[at]) };
        }
        return differs;
    }

    static string Shown(object part) { return part as string ?? Record.OfThread.Show(part); }
}
