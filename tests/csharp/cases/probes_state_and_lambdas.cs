// Guards what `run` adds to a call: the receiver, what changed, lambdas, watches and summaries.
using System.Linq.Expressions;
using System.Net.Http;
using System.Text.Json.Nodes;

class Tank
{
    int litres;
    readonly List<int> log = new();
    public Tank(int litres) { this.litres = litres; }
    public void Drain(int by) => litres -= by;
    public int Level => litres;
    public Tank Same() => this;
}

struct Counter { public int N; public void Bump() { N++; } }
ref struct Cursor { public int At; public void Move() { At++; } }
record Wide(string Blurb, string Notes, int Id);

static class Program
{
    static int shared = 5;
    static bool Half(int n, out int half, ref string trail) { half = n / 2; trail += "h"; return n % 2 == 0; }
    static void Peek(out int cell) { Console.WriteLine(shared); cell = 6; }
    static void Fill(int[] cells, List<string> names) { cells[1] = 9; names.Add("z"); }
    static IEnumerable<int> Upto(int n) { for (int i = 1; i <= n; i++) yield return i; }
    static int Twice(Func<int, int> step) => step(step(1));
    static void Post(string path, Action<string> handle) => handle(path);
    static int Depth(int[] cells) => cells.Length;
    static void Show(object value) { }

    static void Main()
    {
        var tank = new Tank(4100);
        tank.Drain(77);
        Counter counter = default;
        counter.Bump();
        new Cursor().Move();
        string trail = "t";
        Console.WriteLine($"{tank.Same().Level} {counter.N} {Half(8, out int half, ref trail)} {half} {trail}");
        Peek(out shared);
        Fill(new int[3], new());
        Console.WriteLine(Upto(20).Sum() + Depth(new[] { 4 }) + Depth(new int[0]));

        int[] prices = { 3, 40 };
        Func<int, byte> narrow = n => 200;
        Func<string?, int> size = delegate (string? text) { return text?.Length ?? 0; };
        Expression<Func<int, int>> tree = n => prices.Sum(p => p + n);
        Console.WriteLine($"{prices.Where(p => p > 10).Sum()} {narrow(1)} {size(null)} {Twice(n => n * 3)}");
        Console.WriteLine($"{tree.Compile()(1)} {prices.AsQueryable().Select(p => p + 1).Expression.NodeType}");
        Post("/refund", path => Console.WriteLine(path));
        Console.WriteLine(string.Create(2, 'x', (span, unit) => { span.Fill(unit); }));

        Show(JsonNode.Parse("""{"id": 7, "tags": ["a", null], "password": "hunter2"}""")!);
        Show(new JsonObject { ["n"] = 1.5 });
        Show(new HttpResponseMessage { RequestMessage = new HttpRequestMessage(HttpMethod.Post, "http://shop.test/pay") });
        Show(new string('a', 1200));
        for (int id = 1; id < 3; id++) Show(new Wide(new string('b', 300), new string('n', 300), id));
    }
}
// watch: Depth:cells[0] + Twice(n => n)
// expect-run {"fn": "Tank", "has": {"ch": "litres=4100", "s": null}}
// expect-run {"fn": "Drain", "has": {"s": "litres=4100", "o": "\"this\":1", "cf": "{\"this.litres\":[\"4100\",\"4023\"]}", "cl": "35", "xl": "11"}}
// expect-run {"fn": "Same", "has": {"ro": "1", "ch": null}}
// expect-run {"fn": "Bump", "has": {"cf": "\"this.N\":[\"0\",\"1\"]", "o": null}}
// expect-run {"fn": "Move", "has": {"s": null}}
// expect-run {"fn": "Half", "has": {"al": "[1,3]", "ch": ["\"half\":\"4\"", "th"]}}
// expect-run {"fn": "Fill", "has": {"cf": "\"cells[1]\":[\"0\",\"9\"]", "ch": ["names", "z"]}}
// expect-run {"fn": "Upto", "result": "10, …(len 20)]", "has": {"y": "{\"n\":20,\"first\":[\"1\",\"2\",\"3\"],\"last\":\"20\"}"}}
// expect-run {"fn": "Depth", "args": "[4]", "has": {"w": ":\"5\""}}
// expect-run {"fn": "Depth", "args": "[]", "has": {"w": "<raised IndexOutOfRangeException"}}
// expect-run {"fn": "Twice", "count": 1}
// expect-run {"fn": "Where callback", "args": "40", "result": "true"}
// expect-run {"fn": "Twice callback", "args": "3", "result": "9", "parent": "Twice"}
// expect-run {"fn": "narrow", "args": "1", "result": "<not captured>"}
// expect-run {"fn": "size", "args": "null", "result": "0"}
// expect-run {"fn": "Post(\"/refund\") callback", "args": "/refund", "result": "void"}
// expect-run {"fn": "Create callback", "args": "<not captured>"}
// expect-run {"fn": "Sum callback", "count": 0}
// expect-run {"fn": "Show", "args": "{\"id\": 7, \"tags\": [\"a\", null], \"password\": <masked>}"}
// expect-run {"fn": "Show", "args": "{\"n\": 1.5}"}
// expect-run {"fn": "Show", "args": ["HttpStatusCode.OK", "(Method=POST, RequestUri=http://shop.test/pay)"]}
// expect-run {"fn": "Show", "args": "a…(len 1200)\""}
// expect-run {"fn": "Show", "args": ["Wide(Id=2, Blurb=\"bb", "n…(len 300)\")"]}
