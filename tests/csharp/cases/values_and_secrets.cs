// Guards how values show, that secrets do not, and that reading a value wakes nothing: no static
// initializer, subclass's enumerator or wrapped collection.
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Text;

[Flags] enum Mode { Read = 1, Write = 2 }
record Login(string User, string Api_Key);
class Sleeper { public static readonly int Woken = Program.Say("woken"); public int Depth = 3; }
class Rows : List<int>, IEnumerable { IEnumerator IEnumerable.GetEnumerator() { Program.Say("enumerated"); return GetEnumerator(); } }
class Vault { string held = ""; public string Password { get => held; set => held = value; } }
class Chatty : Exception { public override string Message => Program.Words(); }
file class Hidden { }

static class Program
{
    public static int Say(string what) { Console.WriteLine(what); return 0; }
    public static string Words() => "asked for";
    static void Show(object? value) { }
    static void Wide(string a, string b, string c, string d, string e, string f, string g) { }
    static void Raise() => throw new Chatty();

    static void Main()
    {
        Show((1.5, -2L, 'q', 0.1m, Mode.Read | Mode.Write, (Mode)8, (int?)null));
        Show(new { When = new DateTime(2020, 1, 2), For = TimeSpan.FromMinutes(1), Kind = typeof(Mode) });
        Show(Enumerable.Range(1, 50).ToList());
        Show(new Login("ada", "hunter2"));
        Show(new Dictionary<string, string> { ["Authorization"] = "hunter2", ["token"] = "plus" });
        Show(new ConcurrentDictionary<string, int> { ["x-api-key"] = 7 });
        Show(KeyValuePair.Create("client_secret", "hunter2"));
        Show(new[] { 0.07, 0.5, 12.05, 300, 0.1 + 0.2, -2.5, 0, 1e21, double.NaN });
        Show(new object[] { "", "a", new { Größe = "b" } });
        Show(new[] { "say \"hi\"", "c:\\", "é" });
        Show(new Sleeper());
        Show(new Rows { 4, 5 });
        Show(new ReadOnlyCollection<int>(new Rows { 6, 7 }));
        Show(new object[] { ImmutableArray.Create(8), new ObservableCollection<int> { 9 }, new StringBuilder("built"), new Hidden() });
        Show(default(ImmutableArray<int>));
        Show(new InvalidOperationException("as a value"));
        IReadOnlyList<int> literal = [21, 22];
        Show(literal);
        Say(new Vault { Password = "hunter2" }.Password.Length.ToString());
        string wide = string.Concat(Enumerable.Repeat("😀", 300));
        Wide(wide, wide, wide, wide, wide, wide, wide);
        try { Raise(); } catch (Chatty) { }
    }
}
// expect {"fn": "Show", "args": "(1.5, -2, 'q', 0.1, Mode.Read | Mode.Write, (Mode)8, null)"}
// expect {"fn": "Show", "args": "new(When=2020-01-02T00:00:00.0000000, For=00:01:00, Kind=typeof(Mode))"}
// expect {"fn": "Show", "args": "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, …(len 50)]"}
// expect {"fn": "Show", "args": "Login(User=\"ada\", Api_Key=<masked>)"}
// expect {"fn": "Show", "args": "{\"Authorization\": <masked>, \"token\": \"plus\"}"}
// expect {"fn": "Show", "args": "{\"x-api-key\": <masked>}"}
// expect {"fn": "Show", "args": "hunter2", "count": 0}
// expect {"fn": "Show", "args": "[0.07, 0.5, 12.05, 300, 0.30000000000000004, -2.5, 0, 1E+21, NaN]"}
// expect {"fn": "Show", "args": "[\"\", \"a\", new(Größe=\"b\")]"}
// expect {"fn": "Show", "args": "[\"say \\\"hi\\\"\", \"c:\\\\\", \"é\"]"}
// expect {"fn": "Show", "args": "Sleeper(Depth=3)"}
// expect {"fn": "Show", "args": "[4, 5]"}
// expect {"fn": "Show", "args": "[6, 7]"}
// expect {"fn": "Show", "args": "[[8], [9], \"built\", Hidden()]"}
// expect {"fn": "Show", "args": ["InvalidOperationException(", "as a value"]}
// expect {"fn": "Show", "args": "[21, 22]"}
// expect {"fn": "set_Password", "args": "<masked>"}
// expect {"fn": "get_Password", "result": "<masked>"}
// expect {"fn": "Wide", "args": "😀…(len 600)\", \"😀"}
// expect {"fn": "Raise", "raised": "Chatty: asked for"}
// expect {"fn": "Words", "count": 0}
