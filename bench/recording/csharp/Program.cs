// Arguments: MODE COUNT. Prints the nanoseconds that one iteration takes.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

record Order(int Id, string Customer, double Weight, bool Express);

record Quote(int Order, double Total);

static class Program
{
    // O_WRONLY | O_CREAT | O_APPEND on Linux. FileMode.Append is not a true append.
    const int AppendFlags = 0x441, Mode = 0x1b6;

    [DllImport("libc")] static extern int open(string path, int flags, int mode);
    [DllImport("libc")] static extern nint write(int file, byte[] bytes, nint length);
    [DllImport("libc")] static extern int close(int file);

    static readonly string Trace = Environment.GetEnvironmentVariable("OUROBOROS_DEBUG_INFO") ?? "debug.info";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int add(int a, int b) => a + b;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Quote price(Order order, string note, List<int> items) =>
        new(order.Id, order.Weight * items.Count + note.Length);

    static byte[] Entry(int i) => Encoding.UTF8.GetBytes(
        $$"""{"p":"in","t":"{{DateTime.UtcNow:yyyy-MM-ddTHH:mm:ss.ffffffZ}}","id":"k3j9x2ab0c1d-{{i}}","th":"4211.1","fn":"Program.add","f":"1x9k2m4q","a":"{{i}}, 1","k":""}""" + "\n");

    static byte[] Outcome(int i) => Encoding.UTF8.GetBytes(
        $$"""{"p":"out","id":"k3j9x2ab0c1d-{{i}}","fn":"Program.add","r":"{{i + 1}}","d":0.000000040}""" + "\n");

    static void Reopen(byte[] line)
    {
        int file = open(Trace, AppendFlags, Mode);
        write(file, line, line.Length);
        close(file);
    }

    static Action<int> Step(string mode)
    {
        var order = new Order(7, "Ada Lovelace", 2.5, true);
        var items = new List<int> { 10, 20, 30, 40, 50 };
        switch (mode)
        {
            case "add": return i => add(i, 1);
            case "values": return _ => price(order, "leave it with the neighbour at number 12", items);
            case "reopen": return i => { Reopen(Entry(i)); Reopen(Outcome(i)); };
            case "floor":
                int file = open(Trace, AppendFlags, Mode);
                byte[] entry = Entry(100000), outcome = Outcome(100000);
                return _ => { write(file, entry, entry.Length); write(file, outcome, outcome.Length); };
            default: throw new ArgumentException($"unknown mode {mode}");
        }
    }

    static void Main(string[] args)
    {
        Action<int> step = Step(args[0]);
        int count = int.Parse(args[1], CultureInfo.InvariantCulture);
        // The JIT optimizes in the background, in steps that it spaces by time.
        var clock = Stopwatch.StartNew();
        for (int i = 0; i < 50_000 || clock.ElapsedMilliseconds < 1000; i++) step(i);
        clock.Restart();
        for (int i = 0; i < count; i++) step(i);
        Console.WriteLine((clock.Elapsed.TotalNanoseconds / count).ToString("F1", CultureInfo.InvariantCulture));
    }
}
