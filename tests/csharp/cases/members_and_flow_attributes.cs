// Guards the rarer members, the attributes that steer nullable analysis, names that need care, and
// an exception that is replaced on its way out and then caught.
using System.Diagnostics.CodeAnalysis;
using System.Text;

namespace Acme.System;

interface IGreeter { string Name { get; } string Greet() => "hi " + Name; static virtual int Zero() => 0; }

partial class Door(string label) : IGreeter
{
    StringBuilder? log;
    Version version = new(1, 0);
    Action? opened;
    string IGreeter.Name => label;
    partial void Opening(int times);
    partial void Unused();
    public event Action Opened { add => opened += value; remove { opened -= value; } }
    [AllowNull] public Version Version { get => version; set => version = value ?? new(2, 0); }
    [MemberNotNullWhen(true, nameof(log))] bool Logs => log is not null;
    [MemberNotNullWhen(true, nameof(log))] bool Start(bool on) { if (!on) return false; log = new(); return true; }
    public int Open() { Opening(1); opened?.Invoke(); return Start(true) && Logs ? log.Length : -1; }
    public string this[int row, params string[] rest] { get => rest[row]; set { } }
    public static explicit operator global::System.Int64(Door door) => 5;
    public static Door operator |(Door a, Door b) => b;
    ~Door() { }
}

partial class Door { partial void Opening(int times) { Console.WriteLine(times); } }

static class Program
{
    [return: MaybeNull] static T Find<T>(T[] all) { if (all.Length == 0) return default; return all[0]; }
    [return: NotNullIfNotNull(nameof(text))] static string? Trim(string? text) => text?.Trim();
    static bool Get(Dictionary<int, Version> all, [MaybeNullWhen(false)] out Version found) => all.TryGetValue(1, out found);
    static int @class(this int @in, int größe) {return(@in + größe);}
    static FormattableString Format(int n) => $"n={n}";
    static global::System.Linq.Expressions.Expression<Func<int>> Tree() => () => 3;
    static void Torn() { try { throw new FormatException("first"); } finally { Close(); } }
    static void Close() => throw new IOException("second");
    static int Survives() { try { Torn(); } catch (IOException) { } return 606; }
    static int Nested() {return Inner(); static int Deepest() => 9; int Inner() => Deepest();}

    static void Main()
    {
        var door = new Door("front") { Version = null };
        door.Opened += () => Console.WriteLine("opened");
        door[0, "a"] = door[0, "b"];
        Console.WriteLine($"{door.Open()} {((IGreeter)door).Greet()} {(long)(door | door)} {door.Version}");
        Console.WriteLine($"{Find(new string[0])} {Trim(" a ").Length} {Get(new(), out _)} {1.@class(2)}");
        Console.WriteLine($"{Format(1).Format} {Tree()} {Nested()}");
        try { Survives(); Torn(); } catch (Exception e) { Console.WriteLine(e.Message); }
    }
}
// expect {"fn": "Opening", "parent": "Open"}
// expect {"fn": "add_Opened", "count": 1}
// expect {"fn": "set_Version", "args": "null"}
// expect {"fn": "set_Item", "args": "0, [\"a\"], \"b\""}
// expect {"fn": "get_Name", "result": "front", "parent": "Greet"}
// expect {"fn": "operator |", "args": "Door(label=\"front\""}
// expect {"fn": "explicit operator Int64", "result": "5"}
// expect {"fn": "class", "args": "1, 2", "result": "3"}
// expect {"fn": "Torn", "raised": "IOException: second", "count": 2}
// expect {"fn": "Survives", "result": "606", "count": 1}
// expect {"fn": "Deepest", "parent": "Inner"}
