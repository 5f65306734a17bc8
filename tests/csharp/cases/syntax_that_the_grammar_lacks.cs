// Guards valid C# that the grammar cannot parse as it stands.
using System.Runtime.CompilerServices;

static class Program
{
    static int cell;
    static ref int Cell() => ref cell;
    static uint Bits { set => Unsafe.As<int, uint>(ref cell) = value; }

    static int Assign(int[] cells)
    {
        Cell() = 1;
        Unsafe.Add(ref cells[0], 1) += Cell();
        var (a, b) = (cells[0], cells[1]);
        if (a > b) (a, b) = (b, a); else (a, b) = (0, b + 1);
        return b;
    }

    static int Names(bool async) { List<int> and = [1]; if (async) return and[0]; return async ? 2 : 3; }
    static int Count() => (from _ in new[] { 1, 2 } select 0).Count();
    static unsafe int Fill(int* at) { *at++ = 4; *--at += 1; return *at; }
    static unsafe ref int Nowhere() => ref *(int*)null;

    static unsafe void Main()
    {
        int n = 0;
        Bits = 9;
        Console.WriteLine($"{cell} {Assign([5, 6])} {Names(true)} {Count()} {Fill(&n)}");
        Console.WriteLine(Unsafe.IsNullRef(ref Nowhere()));
    }
}
// expect {"fn": "set_Bits", "args": "9"}
// expect {"fn": "Assign", "result": "8"}
// expect {"fn": "Names", "args": "true", "result": "1"}
// expect {"fn": "Count", "result": "2"}
// expect {"fn": "Fill", "result": "5"}
// expect {"fn": "Nowhere", "count": 1}
