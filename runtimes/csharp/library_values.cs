/// <summary>Library types whose insides say less than a few of their parts do.</summary>
internal sealed partial class Shape
{
    /// <summary>Null if the type has no summary. Only the platform's own types have a getter called.</summary>
    static Shape Summary(Type type)
    {
        for (Type level = type; level != null; level = level.BaseType)
        {
            switch (level.Namespace + "." + NameOf(level))
            {
                case "System.Text.Json.Nodes.JsonObject":
                    return new Shape { Opening = "{", Closing = '}', Keyed = true, Enumerate = Enumerated, Count = Counted };
                case "System.Text.Json.Nodes.JsonArray":
                    return new Shape { Enumerate = Enumerated, Count = Counted };
                case "System.Text.Json.Nodes.JsonValue":
                    return Node(Path(level, "Value") ?? Path(level, "_value"));
                case "System.Text.Json.JsonElement":
                    return Node(OfElement);
                case "Newtonsoft.Json.Linq.JValue":
                    return Node(Path(level, "_value"));
                case "Newtonsoft.Json.Linq.JArray":
                    return Node(Path(level, "_values"));
                case "Newtonsoft.Json.Linq.JObject":
                    return OfJObject(level);
                case "System.Net.Http.HttpMethod":
                    return Saying(value => (string)Get(value, "Method"));
                case "System.Net.Http.HttpRequestMessage":
                    return OfGetters(level, "Method", "RequestUri");
                case "System.Net.Http.HttpResponseMessage":
                    return OfGetters(level, "StatusCode", "RequestMessage");
                case "Microsoft.AspNetCore.Http.DefaultHttpContext":
                    return OfGetters(level, "Request", "Response");
                case "Microsoft.AspNetCore.Http.DefaultHttpRequest":
                    return OfGetters(level, "Method", "Path");
                case "Microsoft.AspNetCore.Http.DefaultHttpResponse":
                    return OfGetters(level, "StatusCode");
                case "Microsoft.AspNetCore.Http.PathString":
                    return Node(value => Get(value, "Value"));
            }
        }
        return null;
    }

    /// <summary>A public property of a library's object, or null if it has none of that name.</summary>
    internal static object Get(object value, string property)
    {
        return value?.GetType().GetProperty(property)?.GetValue(value);
    }

    static IEnumerator Enumerated(object value) { return ((IEnumerable)value).GetEnumerator(); }

    static long Counted(object value) { return (int)Get(value, "Count"); }

    static Shape Node(Func<object, object> inner) { return inner == null ? null : new Shape { IsNode = true, Inner = inner }; }

    /// <summary>Reads a field, then a field of that, and so on. Null if this version has none such.</summary>
    static Func<object, object> Path(Type type, params string[] names)
    {
        Func<object, object> path = value => value;
        foreach (string name in names)
        {
            FieldInfo field = type?.GetField(name, Declared);
            if (field == null) return null;
            Func<object, object> before = path;
            path = value => field.GetValue(before(value));
            type = field.FieldType;
        }
        return path;
    }

    static Shape OfJObject(Type type)
    {
        Type property = type.Assembly.GetType("Newtonsoft.Json.Linq.JProperty");
        Func<object, object> all = Path(type, "_properties"), name = Path(property, "_name"), content = Path(property, "_content", "_token");
        if (all == null || name == null || content == null) return null;
        return Node(value => new Members(((IEnumerable)all(value)).GetEnumerator(), name, content));
    }

    static object OfElement(object element)
    {
        object Call(string method) => element.GetType().GetMethod(method, Type.EmptyTypes).Invoke(element, null);
        switch (Get(element, "ValueKind").ToString())
        {
            case "Object": return new Members((IEnumerator)Call("EnumerateObject"), pair => Get(pair, "Name"), pair => Get(pair, "Value"));
            case "Array": return new Head((IEnumerable)Call("EnumerateArray"), (int)Call("GetArrayLength"));
            case "String": return Call("GetString");
            case "Undefined": return null;
            default: return new Marker((string)Call("GetRawText"));
        }
    }

    static Shape OfGetters(Type type, params string[] names)
    {
        Shape shape = Labelled(NameOf(type), Array.ConvertAll(names, name => name + "="));
        shape.Read = (value, index) => type.GetProperty(names[index]).GetValue(value);
        return shape;
    }

    static Shape Labelled(string name, string[] labels)
    {
        int count = labels.Length;
        return new Shape
        {
            Opening = name + "(",
            Closing = ')',
            UnusualNames = !IsPlain(name) || !Array.TrueForAll(labels, IsPlain),
            Labels = labels,
            Hidden = new Marker[count],
            FirstLooks = new string[count],
            Differs = new bool[count],
        };
    }

    /// <summary>The first members of a JSON object.</summary>
    sealed class Members : Dictionary<string, object>
    {
        internal Members(IEnumerator pairs, Func<object, object> name, Func<object, object> content)
        {
            while (pairs.MoveNext()) this[(string)name(pairs.Current)] = Count < ITEMS_PER_LEVEL ? content(pairs.Current) : null;
        }
    }
}
