using System;
using System.Linq;
using System.Threading;

static class Program
{
    static int Add(int a, int b) => a + b;

    static int Fib(int n) => n < 2 ? n : Add(Fib(n - 1), Fib(n - 2));

    static string Greet(string name) => "hello " + name;

    static int Login(string user, string password) => password.Length;

    static int Check(int n) => n == 7777 ? throw new ArgumentException($"bad {n}") : n;

    static int Scenario()
    {
        Add(2, 3);
        Fib(4);
        Greet("ada");
        Login("ada", "hunter2");
        try { Check(7777); } catch (ArgumentException) { }
        return 0;
    }

    static int Worker(int n)
    {
        for (int i = 0; i < 500; i++) Add(i, n);
        return n;
    }

    static int Many()
    {
        for (int i = 0; i < 10000; i++)
        {
            try { Check(i); } catch (ArgumentException) { }
        }
        return 0;
    }

    static void Spin(int n)
    {
        while (true) Add(n, 1);
    }

    static void Main(string[] args)
    {
        if (args[0] == "calls") Scenario();
        if (args[0] == "many") Many();
        if (args[0] == "spin") Spin(7);
        if (args[0] == "threads")
        {
            var threads = Enumerable.Range(0, 4).Select(n => new Thread(() => Worker(n))).ToList();
            threads.ForEach(thread => thread.Start());
            threads.ForEach(thread => thread.Join());
        }
        Console.WriteLine("done");
    }
}
