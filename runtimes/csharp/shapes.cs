/// <summary>How values of one type are read without running any of the program's code.</summary>
internal sealed partial class Shape
{
    const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
    const string Formatted = " Decimal Half Int128 UInt128 BigInteger Complex Guid TimeSpan Version Uri Index Range Rune ";
    const string Dated = " DateTime DateTimeOffset DateOnly TimeOnly ";
    // Enumerating these calls no comparer, and takes no lock.
    const string Sequences = " List`1 HashSet`1 Queue`1 Stack`1 LinkedList`1 SortedSet`1 ArraySegment`1 ArrayList " +
        "ImmutableArray`1 ImmutableList`1 ImmutableHashSet`1 ImmutableSortedSet`1 ConcurrentStack`1 ";
    const string Maps = " Dictionary`2 SortedDictionary`2 SortedList`2 ConcurrentDictionary`2 Hashtable " +
        "ImmutableDictionary`2 ImmutableSortedDictionary`2 ";
    // These pass everything on to a collection that may be the program's own.
    const string Wrappers = " Collection`1 ReadOnlyCollection`1 ReadOnlyDictionary`2 " +
        "<>z__ReadOnlyArray`1 <>z__ReadOnlyList`1 ";

    static readonly ConcurrentDictionary<Type, Shape> Known = new ConcurrentDictionary<Type, Shape>();

    // A shape has the first of these that applies: words, another value to show, items, fields.
    internal Func<object, string> Words;
    internal Func<object, object> Inner;
    internal Func<object, IEnumerator> Enumerate;
    internal Func<object, int, object> Read;
    internal Func<object, long> Count;
    internal string[] Labels, FirstLooks;
    internal bool[] Differs;
    internal Marker[] Hidden;
    internal string Opening = "[";
    internal char Closing = ']';
    internal bool Keyed, UnusualNames;
    /// <summary>It only holds its Inner, and so is no level of its own.</summary>
    internal bool IsNode;

    internal static Shape Of(Type type)
    {
        return Known.TryGetValue(type, out Shape shape) ? shape : Known[type] = Describe(type);
    }

    internal static string NameOf(Type type)
    {
        return type.Name.Split('`')[0];
    }

    static bool IsStandard(Type type)
    {
        return type.Assembly == typeof(object).Assembly ||
            type.Assembly.FullName.StartsWith("System.", StringComparison.Ordinal);
    }

    static bool IsAmong(string names, Type type)
    {
        return names.Contains(" " + type.Name + " ") && (IsStandard(type) || type.Name[0] == '<');
    }

    static Shape Saying(Func<object, string> words) { return new Shape { Words = words }; }

    static Shape Describe(Type type)
    {
        string name = NameOf(type);
        if (type == typeof(char)) return new Shape();
        if (type.IsEnum) return Saying(value => EnumWords(name, value.ToString()));
        if (type.IsPrimitive || IsAmong(Formatted, type)) return Saying(value => Convert.ToString(value, CultureInfo.InvariantCulture));
        if (IsAmong(Dated, type)) return Saying(value => ((IFormattable)value).ToString("o", CultureInfo.InvariantCulture));
        if (type.IsArray) return new Shape { Enumerate = value => ((Array)value).GetEnumerator(), Count = value => ((Array)value).LongLength };
        if (type == typeof(Head)) return new Shape { Enumerate = value => ((Head)value).Start.GetEnumerator(), Count = value => ((Head)value).Length };
        Shape summary = Summary(type);
        if (summary != null) return summary;
        if (type == typeof(StringBuilder)) return new Shape { Inner = value => HeadOf((StringBuilder)value) };
        if (type == typeof(Type).GetType()) return Saying(value => "typeof(" + NameOf((Type)value) + ")");
        // Its status would differ from run to run, and reading its exception would observe it.
        if (typeof(Task).IsAssignableFrom(type)) return Saying(value => "Task(" + CUT_MARKER + ")");
#if NETCOREAPP2_1_OR_GREATER || NETSTANDARD2_1_OR_GREATER
        if (IsAmong(" Memory`1 ReadOnlyMemory`1 ", type)) return OfMemory(type);
#endif
        for (Type level = type; level != null; level = level.BaseType)
        {
            if (IsAmong(Wrappers, level)) return OfWrapper(level);
            // The enumerators of ArrayList and Hashtable can be overridden.
            if (level != type && (!level.IsGenericType || IsStandard(type))) continue;
            if (IsAmong(Sequences, level) || IsAmong(Maps, level)) return OfCollection(type, level);
        }
        if (IsAmong(" KeyValuePair`2 ", type)) return new Shape { Opening = "{", Closing = '}', Keyed = true, Read = Reader(type.GetFields(Declared)) };
        if (IsStandard(type) && (name == "ValueTuple" || name == "Tuple")) return OfFields("", type.GetFields(Declared), false);
        if (name.StartsWith("<>f__AnonymousType", StringComparison.Ordinal)) return OfFields("new", type.GetFields(Declared), true);
        if (typeof(Delegate).IsAssignableFrom(type)) return Saying(value => name + "(" + CUT_MARKER + ")");
        if (name.Contains(">d")) return Saying(value => "iterator(" + CUT_MARKER + ")");

        // An inline array or fixed buffer declares only its first item.
        if (name.EndsWith("e__FixedBuffer", StringComparison.Ordinal)) return Saying(value => "[" + CUT_MARKER + "]");
#if NET8_0_OR_GREATER
        if (type.IsDefined(typeof(InlineArrayAttribute), false)) return Saying(value => name + "(" + CUT_MARKER + ")");
#endif

        var fields = new List<FieldInfo>();
        for (Type level = type; level != null && !IsStandard(level); level = level.BaseType)
        {
            fields.InsertRange(0, level.GetFields(Declared));
        }
        FieldInfo message = typeof(Exception).GetField("_message", Declared);
        if (typeof(Exception).IsAssignableFrom(type) && message != null) fields.Insert(0, message);
        else if (IsStandard(type) && type != typeof(object)) return Saying(value => name + "(" + CUT_MARKER + ")");
        // A file-local type is called <file>HASH__Name.
        if (name[0] == '<' && name.Contains("__")) name = name.Substring(name.IndexOf("__", StringComparison.Ordinal) + 2);
        return OfFields(name, fields.ToArray(), true);
    }

    static string EnumWords(string type, string members)
    {
        if (!char.IsLetter(members[0]) && members[0] != '_') return "(" + type + ")" + members;
        return type + "." + members.Replace(", ", " | " + type + ".");
    }

    static Head HeadOf(StringBuilder builder)
    {
        return new Head(builder.ToString(0, Math.Min(builder.Length, 2 * Process.ValueLimit)), builder.Length);
    }

#if NETCOREAPP2_1_OR_GREATER || NETSTANDARD2_1_OR_GREATER
    /// <summary>A copy of as much of a span as can be shown.</summary>
    internal static object HeadOf<T>(ReadOnlySpan<T> span)
    {
        if (typeof(T) == typeof(char)) return new Head(span.Slice(0, Math.Min(span.Length, 2 * Process.ValueLimit)).ToString(), span.Length);
        return new Head(span.Slice(0, Math.Min(span.Length, ITEMS_PER_LEVEL + 1)).ToArray(), span.Length);
    }

    // Memory over anything but an array or a string gets its span from the program's own manager.
    static Shape OfMemory(Type type)
    {
        Func<object, int, object> read = Reader(Array.ConvertAll(new[] { "_object", "_index", "_length" }, name => type.GetField(name, Declared)));
        return new Shape { Inner = value => HeadOf(read(value, 0), (int)read(value, 1) & int.MaxValue, (int)read(value, 2)) };
    }

    static object HeadOf(object store, int start, int length)
    {
        if (store is string words) return HeadOf(words.AsSpan(start, length));
        if (store is char[] units) return HeadOf<char>(units.AsSpan(start, length));
        if (length > 0 && !(store is Array)) return Marker.NotCaptured;
        var head = new object[Math.Min(length, ITEMS_PER_LEVEL + 1)];
        if (length > 0) Array.Copy((Array)store, start, head, 0, head.Length);
        return new Head(head, length);
    }
#endif

    static Shape OfWrapper(Type type)
    {
        Func<object, int, object> read = Reader(Array.FindAll(type.GetFields(Declared), field => typeof(IEnumerable).IsAssignableFrom(field.FieldType)));
        return new Shape { Inner = value => read(value, 0) };
    }

    static Shape OfCollection(Type type, Type standard)
    {
        Shape shape = IsAmong(Maps, standard) ? new Shape { Opening = "{", Closing = '}', Keyed = true } : new Shape();
        // A concurrent collection takes locks or time to count.
        PropertyInfo count = standard.GetProperty("Count") ?? standard.GetProperty("Length");
        if (count != null && !standard.Name.StartsWith("Concurrent", StringComparison.Ordinal)) shape.Count = value => (int)count.GetValue(value);
        if (type == standard) shape.Enumerate = value => ((IEnumerable)value).GetEnumerator();
        else
        {
            // A subclass may have implemented the interface anew.
            MethodInfo original = standard.GetInterfaceMap(typeof(IEnumerable)).TargetMethods[0];
            shape.Enumerate = value => (IEnumerator)original.Invoke(value, null);
        }
        return shape;
    }

    static Shape OfFields(string name, FieldInfo[] fields, bool labelled)
    {
        Array.Resize(ref fields, Math.Min(fields.Length, COMPARED_FIELDS));
        Shape shape = Labelled(name, Array.ConvertAll(fields, field => labelled ? NameOf(field) + "=" : ""));
        shape.Hidden = Array.ConvertAll(fields, field => Process.IsSecret(field.Name) ? Marker.Masked : IsPointer(field) ? Marker.NotCaptured : null);
        shape.Read = Reader(fields);
        return shape;
    }

    static bool IsPlain(string name) { return Text.PlainRun(name.ToCharArray(), 0, name.Length) == name.Length; }

    // The compiler keeps a property, or a primary constructor's parameter, in `<Name>suffix`.
    static string NameOf(FieldInfo field)
    {
        int end = field.Name.LastIndexOf('>');
        return field.Name[0] == '<' && end > 1 ? field.Name.Substring(1, end - 1) : field.Name;
    }

    static bool IsPointer(FieldInfo field)
    {
#if NET8_0_OR_GREATER
        if (field.FieldType.IsFunctionPointer) return true;
#endif
        return field.FieldType.IsPointer || field.FieldType == typeof(IntPtr);
    }

    // FieldInfo.GetValue runs the type's static initializers, which a plain field load does not.
    static Func<object, int, object> Reader(FieldInfo[] fields)
    {
#if NETCOREAPP3_0_OR_GREATER || NETSTANDARD2_1_OR_GREATER
        if (RuntimeFeature.IsDynamicCodeCompiled) return Loads.Compile(fields, IsPointer);
#endif
        return (value, index) =>
        {
            Type owner = fields[index].DeclaringType;
            return owner.TypeInitializer == null || IsStandard(owner) ? fields[index].GetValue(value) : Marker.NotCaptured;
        };
    }
}

#if NETCOREAPP3_0_OR_GREATER || NETSTANDARD2_1_OR_GREATER
/// <summary>Compiles `(value, index) => index switch { 0 => value.a, 1 => value.b }`.</summary>
internal static class Loads
{
    internal static Func<object, int, object> Compile(FieldInfo[] fields, Predicate<FieldInfo> unreadable)
    {
        var method = new DynamicMethod("Read", typeof(object), new[] { typeof(object), typeof(int) }, typeof(Loads).Module, true);
        ILGenerator code = method.GetILGenerator();
        Label[] cases = Array.ConvertAll(fields, field => code.DefineLabel());
        code.Emit(OpCodes.Ldarg_1);
        code.Emit(OpCodes.Switch, cases);
        for (int index = 0; index < fields.Length; index++)
        {
            FieldInfo field = fields[index];
            code.MarkLabel(cases[index]);
            if (unreadable(field)) continue;
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(field.DeclaringType.IsValueType ? OpCodes.Unbox : OpCodes.Castclass, field.DeclaringType);
            code.Emit(OpCodes.Ldfld, field);
            if (field.FieldType.IsValueType) code.Emit(OpCodes.Box, field.FieldType);
            code.Emit(OpCodes.Ret);
        }
        code.Emit(OpCodes.Ldnull);
        code.Emit(OpCodes.Ret);
        return (Func<object, int, object>)method.CreateDelegate(typeof(Func<object, int, object>));
    }
}
#endif
