// Guards types whose names do not say that they are ref structs or pointers, results that refer to a
// parameter, and references to nothing.
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;
using Cells = System.Span<int>;
using unsafe Address = int*;

static class Program
{
    static JsonTokenType First(Utf8JsonReader reader) { reader.Read(); return reader.TokenType; }
    static JsonTokenType Next(ref Utf8JsonReader reader) { reader.Read(); return reader.TokenType; }
    static Utf8JsonReader Open(ReadOnlySpan<byte> json) => new(json);
    static SpanRuneEnumerator Runes(scoped ref int calls, string text) { calls++; return text.AsSpan().EnumerateRunes(); }
    static Cells One(ref int cell) => new(ref cell);
    static Span<int> Only(ref int cell) { return new Span<int>(ref cell); }
    static Version Parse(ref ReadOnlySpan<char> text) { var v = Version.Parse(text[..3]); text = text[3..]; return v; }
    static int Total(scoped Span<int> cells, ReadOnlyMemory<char> name) => cells[0] + name.Length;
    static ReadOnlySpan<char> Tail(ReadOnlySpan<char> text) => text[1..];
    static unsafe Address Same(Address cell) => cell;
    static unsafe int Apply(delegate*<int, int> f) => f(1);
    static long Left<T>(System.Buffers.SequenceReader<T> reader) where T : unmanaged, IEquatable<T> => reader.Consumed;
    static bool Step<T>(Span<T>.Enumerator items) => items.MoveNext();
    static int Twice(int n) => n * 2;
    static bool Missing(ref int cell, ref Version version) => Unsafe.IsNullRef(ref cell) && Unsafe.IsNullRef(ref version);
    static ref readonly int Head(int[] cells) => ref cells[0];
    static dynamic Loose(dynamic value) { return value + 1; }
    static Type Kind(TypedReference reference) => __reftype(reference);
    static Version Late(dynamic value, out int size) { size = 1; return value; }
    static Cells Raw(Three cells, Notice notice) => default;

    delegate void Notice();
    [InlineArray(3)] struct Three { int cell; }
    struct Slot { int cell; [UnscopedRef] public Cells All => new(ref cell); }

    static unsafe void Main()
    {
        Utf8JsonReader reader = Open("[1]"u8);
        int n = 5;
        Console.WriteLine($"{First(reader)} {Next(ref reader)} {Next(ref reader)} {Runes(ref n, "a").MoveNext()}");
        One(ref n)[0] += 10;
        Only(ref n)[0] += 100;
        ReadOnlySpan<char> text = "1.2 rest";
        Console.WriteLine($"{n} {Parse(ref text)} {Tail(text)} {Total(stackalloc[] { 31, 32 }, "name".AsMemory(1))}");
        Console.WriteLine($"{*Same(&n)} {Apply(&Twice)} {Missing(ref Unsafe.NullRef<int>(), ref Unsafe.NullRef<Version>())}");
        Slot slot = default;
        Console.WriteLine($"{Head([8])} {Loose(41)} {Kind(__makeref(n))} {slot.All.Length}");
        Console.WriteLine($"{Late(new Version(3, 4), out n)} {Raw(default, () => { }).Length}");
    }
}
// expect {"fn": "First", "args": "<not captured>", "result": "JsonTokenType.StartArray"}
// expect {"fn": "Next", "args": "<not captured>", "result": "JsonTokenType.Number"}
// expect {"fn": "Open", "args": "[91, 49, 93]", "result": "<not captured>"}
// expect {"fn": "One", "args": "6", "result": "<not captured>"}
// expect {"fn": "Parse", "args": "\"1.2 rest\"", "result": "1.2"}
// expect {"fn": "Tail", "result": "\"rest\""}
// expect {"fn": "Total", "args": "[31, 32], \"ame\"", "result": "34"}
// expect {"fn": "Same", "args": "<not captured>", "result": "<not captured>"}
// expect {"fn": "Missing", "args": "<not captured>, <not captured>", "result": "true"}
// expect {"fn": "Loose", "args": "41", "result": "42"}
// expect {"fn": "Late", "result": "3.4"}
// expect {"fn": "Raw", "args": "Three(…), Notice(…)"}
